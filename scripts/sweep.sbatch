#!/usr/bin/env bash
# A sweep on Slurm: an array of four jobs with two tasks each, which makes eight shards.
#
#   sbatch scripts/sweep.sbatch scenes/cantilever.yaml --vary gravity.1=-20:0:1000 -o out/gravity
#
# Add --gpus-per-task=1 before the script's name to use GPUs. The output folder must be on a file system
# that all nodes share. Submitting the same line again finishes whatever was left.
#
#SBATCH --job-name=sinew-sweep
#SBATCH --array=1-4
#SBATCH --ntasks=2
#SBATCH --time=01:00:00
#SBATCH --requeue
# A minute before the time limit, the tasks get SIGTERM, and stop at a checkpoint.
#SBATCH --signal=TERM@60
set -euo pipefail

srun "${SINEW:-build/sinew}" sweep "$@" --shard auto --resume
