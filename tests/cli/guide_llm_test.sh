#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Follows docs/guide-llm.md on an emulated Pixel. The rates are those that docs/emulation.md gives
# the decode phase of the scenario llm: reads of 16 GB/s, and 2,018, 1,380 and 1,339 mW.
# shellcheck source=tests/cli/guest.sh
. "$(dirname "$0")/guest.sh"

readonly GUIDE=$TOP/docs/guide-llm.md

# blocks LANGUAGE [PLACE]: the guide's code in that language, or its commands for that place.
blocks() {
	awk -v fence='```'"$1" -v place="${2:+<!-- runs on: ${2-} -->}" '
		/^```/ { inside = $0 == fence && (!place || previous == place) }
		inside && !/^```/ { print; found = 1 }
		{ previous = $0 }
		END { exit !found }' "$GUIDE"
}

# The scenario does the work, in a loop of 3 s. The model only keeps in step with it.
build_model() {
	cat >model.c <<-'EOF'
		#include <time.h>
		#include <unistd.h>

		static void await_multiple(long period_us)
		{
			struct timespec now;

			clock_gettime(CLOCK_MONOTONIC_RAW, &now);
			usleep(period_us - (now.tv_sec * 1000000 + now.tv_nsec / 1000) % period_us);
		}

		static void prefill(void) { await_multiple(1000000); }
		static void decode_one_token(void) { await_multiple(50000); }
	EOF
	blocks c >>model.c
	echo 'int main(void) { await_multiple(3000000); generate(40); }' >>model.c
	aarch64-linux-gnu-gcc -Wall -Werror -O2 -static -I "$TOP/include" -o model model.c
}

test_the_guide_gives_each_tokens_bytes_and_joules_and_a_figure() {
	needs_guest
	build_model
	blocks sh 'the phone' >phone
	blocks sh 'the desk' >desk
	[[ $(cat phone desk | wc -l) -eq $(blocks sh | wc -l) ]]
	in_guest --icount --smp 1 --device pixel9 --scenario llm --file model --file phone <<-'EOF'
		try guide sh -e phone
	EOF
	ended guide 0 'emulated' 'got their share'
	has guide.out '^region +prefill +token$'
	has guide.err '^gpu_read_bw +2\.[0-9]+ GB/s \+- [0-9.]+% +16\.0 GB/s \+- 0\.[0-9]%$'
	[[ $(grep -c ',token,' runs.csv) -eq 3 ]]

	# Debian's packages are for Debian's Python, which need not be the first on the PATH.
	ln -s "$TOP/docs" .
	run env PATH=/usr/bin:/bin MPLCONFIGDIR="$PWD" bash -e desk
	exits 0
	[[ $(head -c 4 tokens.png | tail -c 3) == PNG ]]
	tail -n +2 out >printed
	jq -Rs 'split("\n")[:-1] | map([splits(" +")] | {(.[0]): (.[1:] | map(tonumber))}) | add' printed >out
	# Each has its count, and its median, least and most.
	holds 'all(.[0] == 40)' '.duration_s[1:] | all(near(0.05; 0.02))' \
		'.gpu_read_bytes[1:] | all(near(16e9 * 0.05; 0.02))' \
		'.gpu_energy[1] | near(2.018 * 0.05; 0.01)' '.cpu_energy[1] | near(1.380 * 0.05; 0.01)' \
		'.dram_energy[1] | near(1.339 * 0.05; 0.01)'

	# The bars are checked as well, since the figure is what the guide is for.
	PATH=/usr/bin:/bin MPLCONFIGDIR=$PWD PYTHONPATH=docs/examples python3 -B - >out <<-'EOF'
		import json, matplotlib.pyplot, plot_tokens
		plot_tokens.draw(plot_tokens.read_regions("tokens.csv", "token"), "", "again.svg")
		print(json.dumps([{bars.get_label(): [bars[20].get_y(), bars[20].get_height()] for bars in axes.containers}
		                  for axes in matplotlib.pyplot.gcf().axes]))
	EOF
	holds '.[0]["GPU reads"][1] | near(16; 0.01)' '.[1].DRAM | add | near((2018 + 1380 + 1339) * 0.05; 0.01)'
}

run_tests "$@"
