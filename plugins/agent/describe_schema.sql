-- What the current role can use, as text for a model. $1 is the filter.
-- Up to 40 relations are given in full, and more than that by name alone, up to 500.
with visible as materialized (
    select c.oid, c.relkind, pg_catalog.format('%I.%I', n.nspname, c.relname) as name
    from pg_catalog.pg_class c
    join pg_catalog.pg_namespace n on n.oid = c.relnamespace
    where c.relkind in ('r', 'p', 'v', 'm', 'f') and not c.relispartition
      and n.nspname !~ '^pg_' and n.nspname not in ('information_schema', 'howdah')
      and n.nspname || '.' || c.relname
          ilike '%' || replace(pg_catalog.regexp_replace($1::text, '([_\\])', '\\\1', 'g'), '*', '%') || '%'
      and pg_catalog.has_schema_privilege(n.oid, 'usage')
      and pg_catalog.has_any_column_privilege(c.oid, 'select, insert, update')
), total as (
    select count(*) as n from visible
), detailed as (
    -- Where there are too many, one that the filter names exactly is still given in full.
    select * from visible where (select n from total) <= 40 or $1 in (name, split_part(name, '.', 2)) limit 40
), described as (
    select name, concat(
        name,
        case relkind when 'v' then ' (view)' when 'm' then ' (materialized view)' when 'f' then ' (foreign)' end,
        ' -- ' || pg_catalog.obj_description(d.oid, 'pg_class'),
        (select string_agg(concat(
                    E'\n ', quote_ident(a.attname), ' ', pg_catalog.format_type(a.atttypid, a.atttypmod),
                    (select ' (' || string_agg(enumlabel, '|' order by enumsortorder) || ')'
                     from pg_catalog.pg_enum where enumtypid = a.atttypid),
                    case when a.attnotnull then ' not null' end,
                    case when a.atthasdef or a.attidentity <> '' then ' default' end,
                    ' -- ' || pg_catalog.col_description(d.oid, a.attnum)), '' order by a.attnum)
         from pg_catalog.pg_attribute a
         where a.attrelid = d.oid and a.attnum > 0 and not a.attisdropped
           and pg_catalog.has_column_privilege(d.oid, a.attnum, 'select, insert, update')),
        (select string_agg(E'\n ' || pg_catalog.pg_get_constraintdef(k.oid, true), '' order by k.contype desc, k.conname)
         from pg_catalog.pg_constraint k
         where k.conrelid = d.oid and k.contype in ('p', 'u', 'f') and k.conparentid = 0
           and (select bool_and(pg_catalog.has_column_privilege(d.oid, n, 'select, insert, update'))
                from unnest(k.conkey) n)
           and (k.confrelid = 0 or pg_catalog.has_any_column_privilege(k.confrelid, 'select, insert, update')))) as text
    from detailed d
)
select concat_ws(E'\n',
    (select string_agg(text, E'\n' order by name) from described),
    case when n = 0 then 'There is no such table or view that you can use.' end,
    case when n > 40 then concat(
        n, ' tables and views match. Narrow the filter to see columns. ', case when n > 500 then 'The first 500: ' end,
        (select string_agg(name, ', ' order by name) from (select name from visible order by name limit 500) s))
    end) as description
from total
