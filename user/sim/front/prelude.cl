/* SPDX-License-Identifier: GPL-2.0 */
/* What a phone's driver declares, and clang does not. Every kernel is compiled after this. */
#pragma clang system_header
#line 1 "<driver>"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define __IMAGE_SUPPORT__ 1
#ifndef __OPENCL_VERSION__
#define __OPENCL_VERSION__ 300
#endif

#define cl_khr_integer_dot_product 1
#define __opencl_c_integer_dot_product_input_4x8bit 1
#define __opencl_c_integer_dot_product_input_4x8bit_packed 1
#define cl_arm_integer_dot_product_int8 1
#define cl_arm_integer_dot_product_accumulate_int8 1
#define cl_arm_integer_dot_product_accumulate_int16 1
#define cl_arm_integer_dot_product_accumulate_saturate_int8 1
#define cl_khr_extended_bit_ops 1

/* A kernel that calls them has been built for a driver that has them, whatever its version. */
#define __opencl_subgroup_builtins 1
#define cl_khr_subgroup_extended_types 1
#define cl_khr_subgroup_non_uniform_vote 1
#define cl_khr_subgroup_non_uniform_arithmetic 1
#define cl_khr_subgroup_ballot 1
#define cl_khr_subgroup_clustered_reduce 1
#define cl_khr_subgroup_rotate 1
#define cl_khr_subgroup_shuffle 1
#define cl_khr_subgroup_shuffle_relative 1

#if __OPENCL_C_VERSION__ >= 200
#define __opencl_c_work_group_collective_functions 1
#define __opencl_c_read_write_images 1
#define cl_ext_float_atomics 1
#define __opencl_c_ext_fp32_global_atomic_add 1
#define __opencl_c_ext_fp32_local_atomic_add 1
#define __opencl_c_ext_fp32_global_atomic_min_max 1
#define __opencl_c_ext_fp32_local_atomic_min_max 1
#endif

#define __SOCTAP_PURE __attribute__((overloadable, const))
int __SOCTAP_PURE arm_dot(char4, char4);
uint __SOCTAP_PURE arm_dot(uchar4, uchar4);
int __SOCTAP_PURE arm_dot_acc(char4, char4, int);
uint __SOCTAP_PURE arm_dot_acc(uchar4, uchar4, uint);
int __SOCTAP_PURE arm_dot_acc_sat(char4, char4, int);
uint __SOCTAP_PURE arm_dot_acc_sat(uchar4, uchar4, uint);
int __SOCTAP_PURE arm_dot_acc(short2, short2, int);
uint __SOCTAP_PURE arm_dot_acc(ushort2, ushort2, uint);

#define __SOCTAP_SHARED __attribute__((overloadable, convergent))
float __SOCTAP_SHARED arm_matrix_multiply(float, float, float);
int __SOCTAP_SHARED arm_matrix_multiply(char4, char4, int);
uint __SOCTAP_SHARED arm_matrix_multiply(uchar4, uchar4, uint);
