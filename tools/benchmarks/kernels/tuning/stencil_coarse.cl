/* SPDX-License-Identifier: GPL-2.0 */
/* Seven-point Jacobi stencil that marches along z, sharing the current plane of a tile in local memory. */
#define IDX(x, y, z) ((x) + nx * ((y) + ny * (z)))
__kernel void stencil_coarse(float c0, float c1, __global float *in, __global float *out,
                             int nx, int ny, int nz, __local float *plane)
{
    int x = get_global_id(0), y = get_global_id(1);
    int lx = get_local_id(0), ly = get_local_id(1), w = get_local_size(0), h = get_local_size(1);
    int me = ly * w + lx;
    bool interior = x > 0 && x < nx - 1 && y > 0 && y < ny - 1;
    float back = in[IDX(x, y, 0)], mid = in[IDX(x, y, 1)];

    for (int z = 1; z < nz - 1; z++) {
        float front = in[IDX(x, y, z + 1)];
        plane[me] = mid;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (interior) {
            float sum = back + front;
            sum += lx > 0 ? plane[me - 1] : in[IDX(x - 1, y, z)];
            sum += lx < w - 1 ? plane[me + 1] : in[IDX(x + 1, y, z)];
            sum += ly > 0 ? plane[me - w] : in[IDX(x, y - 1, z)];
            sum += ly < h - 1 ? plane[me + w] : in[IDX(x, y + 1, z)];
            out[IDX(x, y, z)] = c1 * sum - c0 * mid;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        back = mid;
        mid = front;
    }
}
