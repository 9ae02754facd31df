/* SPDX-License-Identifier: GPL-2.0 */
#define Q 19
constant int cx[Q] = {0, 1,-1, 0, 0, 0, 0, 1,-1, 1,-1, 0, 0, 1,-1, 1,-1, 0, 0};
constant int cy[Q] = {0, 0, 0, 1,-1, 0, 0, 1,-1, 0, 0, 1,-1,-1, 1, 0, 0, 1,-1};
constant int cz[Q] = {0, 0, 0, 0, 0, 1,-1, 0, 0, 1,-1, 1,-1, 0, 0,-1, 1,-1, 1};

kernel void lbm_d3q19(global const real *fin, global real *fout, global const uchar *porosity, int solid_below, float omega)
{
   const int nx = get_global_size(0), ny = get_global_size(1), nz = get_global_size(2);
   const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
   const int n = nx*ny*nz, cell = (z*ny + y)*nx + x;
   real f[Q], rho = 0, ux = 0, uy = 0, uz = 0;
   #pragma unroll
   for (int i = 0; i < Q; i++) {
      int xs = (x - cx[i] + nx) % nx, ys = (y - cy[i] + ny) % ny, zs = (z - cz[i] + nz) % nz;
      f[i] = fin[i*n + (zs*ny + ys)*nx + xs];
      rho += f[i]; ux += cx[i]*f[i]; uy += cy[i]*f[i]; uz += cz[i]*f[i];
   }
   if (porosity[cell] < solid_below) {      // bounce back
      fout[cell] = f[0];
      for (int i = 1; i < Q; i += 2) { fout[i*n + cell] = f[i+1]; fout[(i+1)*n + cell] = f[i]; }
      return;
   }
   ux /= rho; uy /= rho; uz /= rho;
   const real usq = 1.5f*(ux*ux + uy*uy + uz*uz);
   #pragma unroll
   for (int i = 0; i < Q; i++) {
      const real w = i == 0 ? (real)1/3 : i < 7 ? (real)1/18 : (real)1/36;
      const real cu = 3*(cx[i]*ux + cy[i]*uy + cz[i]*uz);
      fout[i*n + cell] = f[i] + omega*(w*rho*(1 + cu + 0.5f*cu*cu - usq) - f[i]);
   }
}
