/* SPDX-License-Identifier: GPL-2.0 */
/* SELECT yearmonth(date), region, count(*), sum(price * (100 - discount) / 100) WHERE qty < ? GROUP BY 1, 2 */
#define EMPTY 0xffffffffu
typedef struct { uint key, count, lo, hi; } agg_slot;
static uint months_from_days(int z)
{
	z += 719468;
	const int era = z / 146097;
	const uint doe = z - era * 146097, yoe = (doe - doe / 1460 + doe / 36524 - doe / 146096) / 365;
	const uint doy = doe - (365 * yoe + yoe / 4 - yoe / 100);
	return (yoe + era * 400) * 12 + (5 * doy + 2) / 153 + 2;
}
__kernel void groupby_month_sum(__global const ushort *date, __global const uchar *region, __global const uchar *qty, __global const int *price,
	__global const uchar *discount, __global agg_slot *partials, ulong nrows, int qty_limit)
{
	__local agg_slot tab[NSLOTS];
	for (size_t i = get_local_id(0); i < NSLOTS; i += get_local_size(0)) {
		tab[i].key = EMPTY; tab[i].count = tab[i].lo = tab[i].hi = 0;
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	for (size_t row = get_global_id(0); row < nrows; row += get_global_size(0)) {
		if (qty[row] >= qty_limit) continue;
		const uint key = months_from_days(date[row]) << 8 | region[row];
		const uint v = (long)price[row] * (100 - discount[row]) / 100;
		uint h = (key * 2654435761u >> 16) % NSLOTS;
		for (int n = 0; n < NSLOTS; n++, h = (h + 1) % NSLOTS) {
			const uint old = atomic_cmpxchg(&tab[h].key, EMPTY, key);
			if (old != EMPTY && old != key) continue;
			atomic_inc(&tab[h].count);
			if (atomic_add(&tab[h].lo, v) > ~v) atomic_inc(&tab[h].hi);
			break;
		}
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	for (size_t i = get_local_id(0); i < NSLOTS; i += get_local_size(0))
		partials[get_group_id(0) * NSLOTS + i] = tab[i];
}
