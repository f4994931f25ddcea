#!/bin/sh
# Tunes one shard in each task of a Slurm job array:
#
#   sbatch --wait --array=1-4 --gpus=1 scripts/slurm-array.sh shards --op all --budget 10m
#   tune merge shards/*
#
# The first argument is a folder that all nodes can write; the others go to "tune run".
# TUNE names the binary. To submit only some tasks again, set SHARDS to the number of shards.
#SBATCH --job-name=blastune
#SBATCH --cpus-per-task=8
#SBATCH --requeue
set -eu

task=${SLURM_ARRAY_TASK_ID:?submit this script with sbatch --array=1-N}
out=${1:?name a folder for the shards}
shift

# A task that is requeued finds its journal here, and resumes.
export BLASTUNE_HOME="$out/$task"

# Tasks on one node may each see their own GPU as device 0, and need not take turns.
if [ -n "${SLURM_JOB_GPUS:-}" ]; then
	TMPDIR="${TMPDIR:-/tmp}/blastune-$(id -u)-gpu-$SLURM_JOB_GPUS"
	mkdir -p "$TMPDIR"
	export TMPDIR
fi

exec "${TUNE:-tune}" run --shard "$task/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" "$@"
