# shellcheck shell=bash
# watches: workload
CGO_ENABLED=1 GOPROXY=off GOTOOLCHAIN=local go build -o workload "$SOFTWARE/programs/workload.go"
./workload
