# shellcheck shell=bash
# watches: javac java
javac -d . "$SOFTWARE/programs/Workload.java"
for collector in G1 Parallel Z; do java -Xmx128m "-XX:+Use${collector}GC" Workload; done
