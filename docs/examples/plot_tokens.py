#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Plots each token's bandwidth and energy from the CSV of soctap report --by region."""

import argparse
import sys

import matplotlib.pyplot as plt
import pandas as pd

TRAFFIC = {"gpu_read_bytes": "GPU reads", "gpu_write_bytes": "GPU writes", "cpu_bus_bytes": "CPUs"}
ENERGY = {"gpu_energy": "GPU", "cpu_energy": "CPUs", "dram_energy": "DRAM"}
COLOURS = {"GPU": "C0", "GPU reads": "C0", "GPU writes": "C9", "CPUs": "C1", "DRAM": "C2"}


def read_regions(path: str, text: str) -> pd.DataFrame:
    """Gives a row for each region of that text, numbered from 1. What has no value is NaN."""
    rows = pd.read_csv(path, dtype={"region": str}, keep_default_na=False, na_values=[""])
    rows = rows[rows["region"] == text].reindex(columns=["duration_s", *TRAFFIC, *ENERGY])
    rows.index = pd.RangeIndex(1, len(rows) + 1, name=text)
    return rows


def draw_stack(axes: plt.Axes, parts: pd.DataFrame, unit: str) -> None:
    """A row that lacks a part is left blank, since its sum would be too low."""
    parts = parts.dropna(axis="columns", how="all")
    below = pd.Series(0.0, index=parts.index).where(parts.notna().all(axis="columns"))
    for name in parts.columns:
        axes.bar(parts.index, parts[name], bottom=below, label=name, color=COLOURS[name])
        below = below + parts[name]
    if parts.empty:
        axes.text(0.5, 0.5, "not measured", ha="center", transform=axes.transAxes)
    else:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    axes.set_ylabel(unit)


def draw(tokens: pd.DataFrame, title: str, path: str) -> None:
    bandwidth = tokens[list(TRAFFIC)].div(tokens["duration_s"], axis="index") / 1e9
    figure, (upper, lower) = plt.subplots(2, sharex=True, figsize=(7, 4), layout="constrained")
    draw_stack(upper, bandwidth.rename(columns=TRAFFIC), "GB/s")
    draw_stack(lower, 1000 * tokens[list(ENERGY)].rename(columns=ENERGY), "mJ")
    upper.set_title(title)
    lower.set_xlabel(str(tokens.index.name))
    lower.locator_params(axis="x", integer=True)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv")
    parser.add_argument("figure", help="a .png, .svg or .pdf to write")
    parser.add_argument("--region", default="token", help="the text of the marks")
    parser.add_argument("--title", default="")
    arguments = parser.parse_args()

    tokens = read_regions(arguments.csv, arguments.region)
    if tokens.empty:
        sys.exit(f"{arguments.csv} has no region '{arguments.region}'")
    draw(tokens, arguments.title, arguments.figure)
    spread = tokens.agg(["count", "median", "min", "max"]).transpose()
    print(spread.to_string(float_format="{:.4g}".format))


if __name__ == "__main__":
    main()
