"""Plots one column of a sweep.csv against another, for the variants that completed."""

import argparse
import csv
from pathlib import Path

import matplotlib.pyplot as plt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("summary", type=Path, help="a sweep.csv")
    parser.add_argument("x", help="a column, such as a varied key")
    parser.add_argument("y", help="another column")
    parser.add_argument("picture", type=Path, help="the .png or .svg file to write")
    parser.add_argument("--log", action="store_true", help="put x on a log scale")
    options = parser.parse_args()

    with options.summary.open(newline="", encoding="utf-8") as file:
        reader = csv.DictReader(file)
        for column in (options.x, options.y):
            if column not in (reader.fieldnames or []):
                parser.error(f"{options.summary} has no column {column}")
        rows = [row for row in reader if row["status"] == "completed"]

    figure, axes = plt.subplots(figsize=(6, 3.5), layout="constrained")
    axes.plot([float(row[options.x]) for row in rows], [float(row[options.y]) for row in rows], "o")
    axes.set(xlabel=options.x, ylabel=options.y, xscale="log" if options.log else "linear")
    axes.grid(alpha=0.3)
    figure.savefig(options.picture)


if __name__ == "__main__":
    main()
