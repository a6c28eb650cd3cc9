select id as customer_id, id % 3 as tier from range(5000)
