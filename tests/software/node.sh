# shellcheck shell=bash
# watches: node
node "$SOFTWARE/programs/workload.js"
