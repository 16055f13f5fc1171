-- HTTP GET
-- @mcp List the products that are running out.
-- @param below default 5
-- @allow_anonymous
select sku, name, in_stock from product where in_stock < :below order by in_stock;
