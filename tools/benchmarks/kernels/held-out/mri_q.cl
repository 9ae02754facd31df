/* SPDX-License-Identifier: GPL-2.0 */
/* The Q matrix of MRI reconstruction: a sum of complex exponentials over k-space samples for each voxel. */
typedef struct { float kx, ky, kz, magnitude; } Sample;

__kernel void mri_q(__constant Sample *k, int samples, __global const float *x, __global const float *y,
                    __global const float *z, __global float *q_re, __global float *q_im)
{
    int v = get_global_id(0);
    float px = x[v], py = y[v], pz = z[v], re = 0.0f, im = 0.0f;
    for (int i = 0; i < samples; i++) {
        float phase = 2.0f * M_PI_F * (k[i].kx * px + k[i].ky * py + k[i].kz * pz);
        re += k[i].magnitude * COS(phase);
        im += k[i].magnitude * SIN(phase);
    }
    q_re[v] = re;
    q_im[v] = im;
}
