-- A small shop. Each comment below makes its function an endpoint, a tool, or both.

create type order_status as enum ('placed', 'shipped', 'cancelled');

create table product (
    sku text primary key,
    name text not null,
    price numeric(8, 2) not null,
    in_stock int not null check (in_stock >= 0)
);

create table shop_order (
    order_id int generated always as identity primary key,
    sku text not null references product,
    quantity int not null check (quantity > 0),
    total numeric(10, 2) not null,
    status order_status not null default 'placed',
    placed_at timestamptz not null default now()
);

insert into product values
    ('TEA-ASSAM', 'Assam tea, 250 g', 8.50, 40),
    ('TEA-SENCHA', 'Sencha green tea, 100 g', 11.00, 12),
    ('POT-IRON', 'Cast-iron pot, 0.8 l', 46.00, 3),
    ('CUP-CLAY', 'Clay cup', 6.25, 0);

insert into shop_order (sku, quantity, total, status, placed_at) values
    ('TEA-ASSAM', 2, 17.00, 'shipped', '2026-03-02 09:15+00'),
    ('POT-IRON', 1, 46.00, 'placed', '2026-03-04 16:40+00');

create function find_products(search text default '') returns setof product
language sql stable as $$
    select * from product where strpos(lower(name), lower(search)) > 0 order by name
$$;
comment on function find_products is '
HTTP GET
@mcp Find products by name, with their price and stock.
@param_description search Part of a name. Leave it out to list everything.
@allow_anonymous';

create function find_order(id int) returns setof shop_order
language sql stable as $$
    select * from shop_order where order_id = id
$$;
comment on function find_order is '
HTTP GET /orders/{id}
@mcp Look up an order.
@single
@response_null no_content
@allow_anonymous';

create function place_order(_sku text, _quantity int default 1) returns shop_order
language plpgsql as $$
declare
    unit_price numeric;
    placed shop_order;
begin
    update product set in_stock = in_stock - _quantity
    where sku = _sku and in_stock >= _quantity
    returning price into unit_price;
    if not found then
        raise exception 'There are not % of % in stock.', _quantity, _sku
            using hint = 'find_products shows what there is.';
    end if;
    insert into shop_order (sku, quantity, total) values (_sku, _quantity, unit_price * _quantity)
    returning * into placed;
    return placed;
end $$;
comment on function place_order is '
HTTP POST
@mcp Order a product.
@allow_anonymous';

-- Nothing here says @allow_anonymous, so it answers 401 until the caller signs in.
create function set_order_status(id int, status order_status) returns void
language sql as $$
    update shop_order set status = set_order_status.status where order_id = id
$$;
comment on function set_order_status is '
HTTP PUT /orders/{id}/status
@mcp Mark an order as shipped or cancelled.';
