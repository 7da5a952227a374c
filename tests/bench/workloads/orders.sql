-- Fills, indexes, joins and sorts tables in memory.
create table customers as
  select value as id, printf('customer-%x', value * 2654435761 % 1000003) as name
  from generate_series(1, 40000);
create table orders as
  select value as id, 1 + value * 7919 % 40000 as customer, json_object('total', value % 977) as details
  from generate_series(1, 400000);
create index orders_by_customer on orders(customer);
create index customers_by_name on customers(name);
select count(*), sum(length(totals)) from (
  select group_concat(json_extract(details, '$.total')) as totals
  from customers join orders on customer = customers.id group by upper(name));
update orders set details = json_set(details, '$.paid', 1) where id % 3 = 0;
select count(distinct details) from orders;
