#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# soctap sim on kernels whose groups steer each other through memory.
# shellcheck source=tests/cli/toy.sh
source "$(dirname "$0")/toy.sh"

readonly ITEMS=65536

# counts COUNT: a buffer of zeros.
counts() {
	echo "{\"buffer\": \"uint\", \"count\": $1}"
}

# Each node is reached four times, and its winner does 1000 multiply-adds.
test_a_node_that_an_earlier_group_has_claimed_is_skipped() {
	kernel "$(counts $((ITEMS / 4))), $(floats 64)" "\"global\": [$ITEMS]" <<-'EOF'
		kernel void k(global uint *seen, global float *to)
		{
			if (atomic_xchg(&seen[get_global_id(0) % (get_global_size(0) / 4)], 1))
				return;
			float x = get_local_id(0);
			for (int i = 0; i < 1000; i++)
				x = fma(x, x, x);
			to[get_local_id(0)] = x;
		}
	EOF
	sim
	holds ".instructions.fma | near($ITEMS / 4 / 16 * 1000; 0.1)" '.notes | all(test("steer") | not)'
}

# The second half of the grid goes out of bounds unless it finds just what the first half stored.
test_later_groups_find_marks_of_every_width() {
	local type
	kernel '{"buffer": "uint", "count": 8192, "init": "iota"}, {"buffer": "long", "count": 4097}' \
		'"global": [8192]' <<-'EOF'
		kernel void k(global const uint *nodes, global T *marks)
		{
			uint node = nodes[get_global_id(0)];
			T mark = (T)(node % 4096 * 0x100000101ul);
			if (node < 4096)
				marks[node + 1] = mark;
			else if (marks[node - 4095] != mark)
				marks[-1] = 0;
		}
	EOF
	for type in uchar ushort uint ulong; do
		sim --options "-DT=$type"
	done
	sed -i 's/!= mark/== mark/' k.cl
	refuses 1 'out of bounds' soctap sim m.json --gpu toy.json --options -DT=uchar
}

# Knuth gives linear probing (1 + 1 / (1 - load)) / 2 probes a key, which is 2.5 at a load of 3/4.
test_a_table_that_fills_takes_more_probes() {
	kernel "{\"buffer\": \"uint\", \"count\": $ITEMS, \"init\": \"random\", \"min\": 1, \"max\": 4000000000},
		$(counts $ITEMS)" "\"global\": [$((ITEMS * 3 / 4))]" <<-'EOF'
		kernel void k(global const uint *keys, global uint *table)
		{
			uint key = keys[get_global_id(0)];
			for (uint slot = key; atomic_cmpxchg(&table[slot % 65536], 0, key); slot++)
				;
		}
	EOF
	toy 'line_bytes: 32, sector_bytes: 32, dram_burst_bytes: 32'
	sim
	holds ".counters.MaliLSAtomic / ($ITEMS * 3 / 4) | near(2.5; 0.2)"
}

test_a_history_that_is_cut_short_is_noted_and_widens_the_range() {
	kernel "$(counts $MI), $(floats 1)" '"global": [1073741824]' <<-'EOF'
		kernel void k(global uint *seen, global float *to)
		{
			if (!atomic_xchg(&seen[get_global_id(0) * 77 % 1048576], 1))
				*to = 1;
		}
	EOF
	sim
	holds '.notes | any(test("Only the first 0 % were run"))' '.uncertainty[0].cause == "atomics"'
}

test_a_queues_jobs_are_shared_out_and_each_is_done_once() {
	local by_group
	kernel "$(counts 1), $(floats $ITEMS)" '"global": [2048]' <<-'EOF'
		kernel void k(global uint *next, global float *to)
		{
			local uint first;
			for (;;) {
				uint job;
				if (BY_GROUP) {
					barrier(CLK_LOCAL_MEM_FENCE);
					if (!get_local_id(0))
						first = atomic_add(next, 64);
					barrier(CLK_LOCAL_MEM_FENCE);
					job = first + get_local_id(0);
				} else {
					job = atomic_inc(next);
				}
				if (job >= 65536)
					return;
				float x = job;
				for (int i = 0; i < 100; i++)
					x = fma(x, x, x);
				to[job] = x;
			}
		}
	EOF
	for by_group in 0 1; do
		sim --options "-DBY_GROUP=$by_group"
		holds ".instructions.fma | near($ITEMS / 16 * 100; 0.02)"
	done
}

# The toy runs all 4096 work-items at once. Lanes that have words of their own never try twice.
test_a_contended_exchange_goes_round_again() {
	kernel "$(counts 4096)" '"global": [4096]' <<-'EOF'
		kernel void k(volatile global uint *sums)
		{
			volatile global uint *sum = sums + get_global_id(0) % WORDS * 4096 / WORDS;
			uint old, seen = *sum;
			do {
				old = seen;
				seen = atomic_cmpxchg(sum, old, old + 1);
			} while (seen != old);
		}
	EOF
	sim --options -DWORDS=4096
	holds '.counters.MaliLSAtomic == 4096 / 16'
	# With 16 after each word and one winner a round, a lane takes from 2 to 8.5 rounds.
	sim --options -DWORDS=256
	holds '.counters.MaliLSAtomic / 4096 | . >= 2 and . <= 8.5'
}

run_tests "$@"
