# shellcheck shell=bash
# watches: postgres pgbench
# It refuses to run as root, who is given another number in a user namespace.
((EUID != 0)) || exec unshare --map-user=65534 --map-group=65534 bash -eu -o pipefail "$0"
export PATH=$CONDA/bin:$PATH PGHOST=127.0.0.1 PGUSER=tester PGDATABASE=postgres PGPORT PGPASSWORD
PGPORT=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
PGPASSWORD=$(mcookie)
initdb --no-sync --auth scram-sha-256 --username tester --pwfile <(echo "$PGPASSWORD") data >&2
pg_ctl start -D data -l log -o "-h $PGHOST -k '' -F" >&2
trap 'pg_ctl stop -D data -m immediate &> /dev/null || true' EXIT

pgbench --initialize --quiet >&2
pgbench --client 4 --jobs 2 --transactions 100 >&2
psql --no-psqlrc --set ON_ERROR_STOP=1 << 'SQL'
select count(*) from pgbench_history;
set parallel_setup_cost = 0;
set min_parallel_table_scan_size = 0;
create table words as select id, md5(id::text) as word from generate_series(1, 50000) id;
create index on words (word);
select left(word, 1), count(*) from words where word ~ '^[a-c].*7$' group by 1 order by 1;
create function forever() returns int language plpgsql as 'begin return forever(); end';
do 'begin perform forever(); exception when statement_too_complex then null; end';
vacuum analyze;
SQL
pg_dump --table words | grep -v restrict | sha256sum
pg_ctl stop -D data >&2
