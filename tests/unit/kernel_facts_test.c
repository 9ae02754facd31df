// SPDX-License-Identifier: GPL-2.0
/* What is learnt from NVIDIA's build log and from Arm's queries, with a driver that is a table. */
#include <stdlib.h>
#include <string.h>

#include "opencl/kernel_facts.h"
/* cmocka has a macro of this name too. */
#undef fail

#include <CL/cl_ext.h>

#include "check.h"

struct api cl;

static struct driver {
	const char *name, *extensions, *log;
	size_t device_items, kernel_items, required[3];
	cl_uint device_warps, kernel_warps;
	cl_int allocations[2];
} driver;

static cl_int answer(const void *value, size_t bytes, size_t room, void *to, size_t *size)
{
	if (to && room < bytes)
		return CL_INVALID_VALUE;
	if (size)
		*size = bytes;
	if (to)
		memcpy(to, value, bytes);
	return CL_SUCCESS;
}

#define ANSWER(member) answer(&driver.member, sizeof(driver.member), room, to, size)
#define ANSWER_TEXT(member) answer(driver.member, strlen(driver.member) + 1, room, to, size)

static cl_int device_info(cl_device_id device __maybe_unused, cl_device_info what, size_t room,
			  void *to, size_t *size)
{
	switch (what) {
	case CL_DEVICE_NAME:
		return ANSWER_TEXT(name);
	case CL_DEVICE_EXTENSIONS:
		return ANSWER_TEXT(extensions);
	case CL_DEVICE_MAX_WORK_GROUP_SIZE:
		return ANSWER(device_items);
	case CL_DEVICE_MAX_WARP_COUNT_ARM:
		return ANSWER(device_warps);
	case CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM:
		return ANSWER(allocations);
	default:
		return CL_INVALID_VALUE;
	}
}

static cl_int kernel_info(cl_kernel kernel __maybe_unused, cl_kernel_info what, size_t room,
			  void *to, size_t *size)
{
	return what == CL_KERNEL_MAX_WARP_COUNT_ARM ? ANSWER(kernel_warps) : CL_INVALID_VALUE;
}

static cl_int group_info(cl_kernel kernel __maybe_unused, cl_device_id device __maybe_unused,
			 cl_kernel_work_group_info what, size_t room, void *to, size_t *size)
{
	if (what == CL_KERNEL_COMPILE_WORK_GROUP_SIZE)
		return ANSWER(required);
	return what == CL_KERNEL_WORK_GROUP_SIZE ? ANSWER(kernel_items) : CL_INVALID_VALUE;
}

static cl_int build_info(cl_program program __maybe_unused, cl_device_id device __maybe_unused,
			 cl_program_build_info what, size_t room, void *to, size_t *size)
{
	return what == CL_PROGRAM_BUILD_LOG ? ANSWER_TEXT(log) : CL_INVALID_VALUE;
}

static struct kernel_facts facts_of(const char *kernel)
{
	struct kernel_facts facts;

	kernel_facts_read(&facts, NULL, NULL, kernel, NULL);
	return facts;
}

static void nvidia_tells_in_the_log(void **state __maybe_unused)
{
	driver = (struct driver){
		.name = "NVIDIA H100 80GB HBM3",
		.extensions = "cl_khr_fp64 cl_nv_compiler_options",
		.log = "ptxas info    : 0 bytes gmem\n"
		       "ptxas info    : Compiling entry function 'cut' for 'sm_90'\n"
		       "ptxas info    : Compiling entry function 'gemm_wide' for 'sm_90'\n"
		       "ptxas info    : Function properties for gemm_wide\n"
		       "ptxas         .     48 bytes stack frame, 16 bytes spill stores, 8 bytes spill loads\n"
		       "ptxas info    : Used 255 registers, used 1 barriers, 128 bytes smem\n"
		       "ptxas info    : Compiling entry function 'gemm' for 'sm_90'\n"
		       "ptxas info    : Function properties for gemm\n"
		       "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
		       "ptxas info    : Used 40 registers\n",
		.device_items = 512,
		.kernel_items = 256,
	};
	assert_int_equal(facts_of("gemm").registers, 40);
	assert_true(facts_of("gemm").has_private_bytes);
	assert_int_equal(facts_of("gemm").private_bytes, 0);
	assert_int_equal(facts_of("gemm_wide").registers, 255);
	assert_int_equal(facts_of("gemm_wide").private_bytes, 48);
	assert_int_equal(facts_of("cut").registers, 0);
	assert_int_equal(facts_of("gem").registers, 0);
	assert_false(facts_of("gem").has_private_bytes);
	assert_string_equal(kernel_facts_options(NULL), " -cl-nv-verbose");
}

static char assembled[512];

static cl_int program_info(cl_program program __maybe_unused, cl_program_info what, size_t room,
			   void *to, size_t *size)
{
	static const char ptx[] =
		".func helper() { ret; }\n"
		".visible .entry later_too(.param .u64 p)\n{\n{\nmov.b64 {%a, %b}, %c;\n}\n}\n"
		".entry later(.param .u64 p)\n{\nbra HERE;\n}\n"
		".entry first()\n{\nret;\n}\n";
	const size_t bytes = sizeof(ptx);

	if (what == CL_PROGRAM_BINARIES)
		memcpy(*(char **)to, ptx, bytes);
	return what == CL_PROGRAM_BINARY_SIZES ? answer(&bytes, sizeof(bytes), room, to, size) :
						 CL_SUCCESS;
}

static cl_program from_binary(cl_context context __maybe_unused, cl_uint count __maybe_unused,
			      const cl_device_id *devices __maybe_unused,
			      const size_t *sizes __maybe_unused, const unsigned char **binaries,
			      cl_int *each __maybe_unused, cl_int *status __maybe_unused)
{
	char *to = assembled;

	for (const unsigned char *at = *binaries; *at && *at != '/'; at++) {
		if (*at != ' ' && *at != '\n')
			*to++ = (char)*at;
	}
	return (cl_program)assembled;
}

/* An H100's driver gave this status for some such binaries, with a whole log. */
static cl_int assemble(cl_program program __maybe_unused, cl_uint count __maybe_unused,
		       const cl_device_id *devices __maybe_unused,
		       const char *options __maybe_unused,
		       void (*notify)(cl_program, void *) __maybe_unused, void *data __maybe_unused)
{
	driver.log = "Compiling entry function 'later' for 'sm_90a'\nUsed 32 registers\n";
	return CL_INVALID_BINARY;
}

static cl_int release(cl_program program __maybe_unused)
{
	return CL_SUCCESS;
}

static void a_kernel_past_the_end_of_the_log_is_assembled_alone(void **state __maybe_unused)
{
	driver = (struct driver){
		.name = "NVIDIA H100",
		.extensions = "cl_nv_compiler_options",
		.log = "Compiling entry function 'later' for 'sm_90a'\nptxas info  "
	};
	cl.GetProgramInfo = program_info;
	cl.CreateProgramWithBinary = from_binary;
	cl.BuildProgram = assemble;
	cl.ReleaseProgram = release;
	assert_int_equal(facts_of("later").registers, 32);
	assert_string_equal(assembled, ".funchelper(){ret;}.entrylater(.param.u64p){braHERE;}");
}

/* Arm's datasheet gives a Mali-G710 2,048 threads at up to 32 registers, and 1,024 above that. */
static void arm_tells_by_the_warps_that_fit(void **state __maybe_unused)
{
	driver = (struct driver){ .name = "Mali-G710 r0p0",
				  .extensions = "cl_arm_scheduling_controls",
				  .device_warps = 128,
				  .kernel_warps = 128,
				  .allocations = { 64, 32 } };
	assert_string_equal(kernel_facts_options(NULL), "");
	assert_int_equal(facts_of("k").registers, 32);
	driver.kernel_warps = 64;
	assert_int_equal(facts_of("k").registers, 64);
	driver.kernel_warps = 48;
	assert_int_equal(facts_of("k").registers, 0);
}

static void an_older_mali_tells_only_by_a_halved_group(void **state __maybe_unused)
{
	driver = (struct driver){ .name = "Mali-G78 r1p1",
				  .extensions = "cl_arm_scheduling_controls",
				  .device_items = 512,
				  .kernel_items = 512 };
	assert_int_equal(facts_of("k").registers, 0);
	driver.kernel_items = 256;
	assert_int_equal(facts_of("k").registers, 64);
	assert_int_equal(facts_of("k").max_group, 256);
	driver.required[0] = 256;
	assert_int_equal(facts_of("k").registers, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(nvidia_tells_in_the_log),
		cmocka_unit_test(a_kernel_past_the_end_of_the_log_is_assembled_alone),
		cmocka_unit_test(arm_tells_by_the_warps_that_fit),
		cmocka_unit_test(an_older_mali_tells_only_by_a_halved_group),
	};

	cl = (struct api){ .GetDeviceInfo = device_info,
			   .GetKernelInfo = kernel_info,
			   .GetKernelWorkGroupInfo = group_info,
			   .GetProgramBuildInfo = build_info };
	return cmocka_run_group_tests_name("kernel facts", tests, NULL, NULL);
}
