/* SPDX-License-Identifier: GPL-2.0 */
/* Short-range potential and force on the particles of a box from the 27 boxes around it (periodic). */
typedef struct { REAL x, y, z, v; } Particle;

__kernel void lavamd(__global const Particle *pos, __global const REAL *charge, __global Particle *force,
                     int side, REAL alpha)
{
    __local Particle other[PER_BOX];
    __local REAL q[PER_BOX];
    int box = get_group_id(0), t = get_local_id(0);
    int bx = box % side, by = box / side % side, bz = box / (side * side);
    REAL a2 = 2 * alpha * alpha;
    Particle me = pos[box * PER_BOX + min(t, PER_BOX - 1)], f = {0, 0, 0, 0};

    for (int k = 0; k < 27; k++) {
        int nb = (((bz + k / 9 + side - 1) % side) * side + (by + k / 3 % 3 + side - 1) % side) * side
               + (bx + k % 3 + side - 1) % side;
        if (t < PER_BOX) {
            other[t] = pos[nb * PER_BOX + t];
            q[t] = charge[nb * PER_BOX + t];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < PER_BOX) {
            for (int j = 0; j < PER_BOX; j++) {
                REAL dx = me.x - other[j].x, dy = me.y - other[j].y, dz = me.z - other[j].z;
                REAL e = q[j] * exp(-a2 * (dx * dx + dy * dy + dz * dz));
                f.v += e;
                f.x += 2 * e * dx;
                f.y += 2 * e * dy;
                f.z += 2 * e * dz;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t < PER_BOX)
        force[box * PER_BOX + t] = f;
}
