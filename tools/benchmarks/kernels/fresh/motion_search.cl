/* SPDX-License-Identifier: GPL-2.0 */
/* full-search block matching, one group per block */
#define WIN (BLK + 2*RANGE)
#define SPAN (2*RANGE + 1)
kernel void motion_search( global const uchar *cur, global const uchar *ref, global short2 *mvs,
                           global int *costs, int w, int h, int lambda )
{
    local uchar blk[BLK*BLK];
    local uchar win[WIN*WIN];
    local uint best;
    int lid = get_local_id( 0 ), n = get_local_size( 0 );
    int bx = get_group_id( 0 ) * BLK, by = get_group_id( 1 ) * BLK;
    if( !lid ) best = UINT_MAX;
    for( int i = lid; i < BLK*BLK; i += n )
        blk[i] = cur[(by + i/BLK)*w + bx + i%BLK];
    for( int i = lid; i < WIN*WIN; i += n )
        win[i] = ref[clamp( by - RANGE + i/WIN, 0, h-1 )*w + clamp( bx - RANGE + i%WIN, 0, w-1 )];
    barrier( CLK_LOCAL_MEM_FENCE );
    uint mine = UINT_MAX;
    for( int c = lid; c < SPAN*SPAN; c += n )
    {
        int dx = c % SPAN, dy = c / SPAN;
        uint4 s = 0;
        local const uchar *a = blk, *b = win + dy*WIN + dx;
        for( int y = 0; y < BLK; y++, a += BLK, b += WIN )
            for( int x = 0; x < BLK/4; x++ )
                s += convert_uint4( abs_diff( vload4( x, a ), vload4( x, b ) ) );
        uint bits = 64 - clz( abs( dx - RANGE ) ) - clz( abs( dy - RANGE ) );
        mine = min( mine, (s.x + s.y + s.z + s.w + lambda*bits) << 12 | c );
    }
    atomic_min( &best, mine );
    barrier( CLK_LOCAL_MEM_FENCE );
    if( !lid )
    {
        int mb = get_group_id( 1 )*get_num_groups( 0 ) + get_group_id( 0 ), c = best & 4095;
        mvs[mb] = (short2)(c % SPAN - RANGE, c / SPAN - RANGE);
        costs[mb] = best >> 12;
    }
}
