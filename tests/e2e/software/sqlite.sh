# shellcheck shell=bash
sqlite3 data.db <<'SQL'
pragma journal_mode = wal;
pragma threads = 2;
create table words as select value as id, printf('%x', value * 2654435761 % 1000003) as word
  from generate_series(1, 30000);
create index by_word on words(word);
create virtual table search using fts5(word);
insert into search select word from words;
select count(*) from search where search match 'a*';
select json_group_array(word) from (select word from words order by word limit 20);
delete from words where id % 3 = 0;
vacuum;
pragma integrity_check;
SQL
