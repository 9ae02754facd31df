/* SPDX-License-Identifier: GPL-2.0 */
/* Assigns each point to its nearest centre; features are stored one plane each. */
__kernel void kmeans_assign(__global float *features, __global float *centres, __global int *member,
                            int npoints, int ncentres, int nfeatures)
{
    unsigned int p = get_global_id(0);
    if (p < npoints) {
        float best = FLT_MAX;
        int which = 0;
        for (int c = 0; c < ncentres; c++) {
            float dist = 0;
            for (int f = 0; f < nfeatures; f++) {
                float diff = features[f * npoints + p] - centres[c * nfeatures + f];
                dist += diff * diff;
            }
            if (dist < best) {
                best = dist;
                which = c;
            }
        }
        member[p] = which;
    }
}
