/* SPDX-License-Identifier: GPL-2.0 */
/* What a phone's driver declares, and clang does not. Every kernel is compiled after this. */
#pragma clang system_header

#define __IMAGE_SUPPORT__ 1
#ifndef __OPENCL_VERSION__
#define __OPENCL_VERSION__ 300
#endif

#define cl_khr_integer_dot_product 1
#define __opencl_c_integer_dot_product_input_4x8bit 1
#define __opencl_c_integer_dot_product_input_4x8bit_packed 1
#define cl_arm_integer_dot_product_int8 1
#define cl_arm_integer_dot_product_accumulate_int8 1
#define cl_arm_integer_dot_product_accumulate_saturate_int8 1

#if __OPENCL_C_VERSION__ >= 200
#define cl_khr_subgroup_extended_types 1
#define cl_khr_subgroup_non_uniform_vote 1
#define cl_khr_subgroup_non_uniform_arithmetic 1
#define cl_khr_subgroup_shuffle 1
#define cl_khr_subgroup_shuffle_relative 1
#define __opencl_c_work_group_collective_functions 1
#define __opencl_c_atomic_scope_device 1
#define __opencl_c_read_write_images 1
#endif

#define __SOCTAP_PURE __attribute__((overloadable, const))
int __SOCTAP_PURE arm_dot(char4, char4);
uint __SOCTAP_PURE arm_dot(uchar4, uchar4);
int __SOCTAP_PURE arm_dot_acc(char4, char4, int);
uint __SOCTAP_PURE arm_dot_acc(uchar4, uchar4, uint);
int __SOCTAP_PURE arm_dot_acc_sat(char4, char4, int);
uint __SOCTAP_PURE arm_dot_acc_sat(uchar4, uchar4, uint);
