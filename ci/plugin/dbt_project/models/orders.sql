-- Most orders belong to the guest customer.
select id as order_id, if(id % 10 < 9, 0, id % 5000) as customer_id from range(0, 200000, 1, 8)
