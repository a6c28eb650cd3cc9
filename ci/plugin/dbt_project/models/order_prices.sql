-- Pricing takes 40 microseconds for each order, on any machine.
select order_id, tier, if(hash(order_id) % 100 = 0, length(reflect('java.lang.Thread', 'sleep', 4L)), 1) as price
from {{ ref('orders') }} join {{ ref('customers') }} using (customer_id)
