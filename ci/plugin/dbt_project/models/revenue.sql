select tier, sum(price) as revenue from {{ ref('order_prices') }} group by tier
