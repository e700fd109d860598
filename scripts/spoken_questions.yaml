# Model-written questions on the demo, where today is 19 June 2025. Each is spelled as it is pronounced.
What was the revenue yesterday?: SELECT SUM(sales) FROM receipts WHERE sale_date = '2025-06-18'
Revenue for May twenty twenty five.: SELECT SUM(sales) FROM receipts WHERE sale_date BETWEEN '2025-05-01' AND '2025-05-31'
Revenue on the fifth of May.: SELECT SUM(sales) FROM receipts WHERE sale_date = '2025-05-05'
Show sales by retail chain for last month.: SELECT retail_chain, SUM(sales) FROM receipts WHERE sale_date BETWEEN '2025-05-01' AND '2025-05-31' GROUP BY 1
Average receipt in Kazan last week.: SELECT SUM(sales) / COUNT(DISTINCT receipt_id) FROM receipts WHERE sale_date BETWEEN '2025-06-09' AND '2025-06-15' AND city = 'Казань'
Top five brands by margin in the first quarter.: SELECT brand, SUM(sales_net - cost) FROM receipts WHERE sale_date BETWEEN '2025-01-01' AND '2025-03-31' GROUP BY 1 ORDER BY 2 DESC LIMIT 5
How many stores do we have in Novosibirsk?: SELECT COUNT(*) FROM stores WHERE city = 'Новосибирск'
Losses by reason last month.: SELECT loss_reason, SUM(loss_amount) FROM losses WHERE loss_date BETWEEN '2025-05-01' AND '2025-05-31' GROUP BY 1
Plan completion by division for April.: SELECT division, 100 * SUM(fact_rto) / SUM(plan_rto) FROM sales_plan WHERE plan_date BETWEEN '2025-04-01' AND '2025-04-30' GROUP BY 1
Current stock of Red Bull in units.: SELECT SUM(stock_quantity) FROM stock WHERE stock_date = '2025-06-18' AND brand = 'Red Bull'
Revenue in Moscow in March.: SELECT SUM(sales) FROM receipts WHERE sale_date BETWEEN '2025-03-01' AND '2025-03-31' AND city = 'Москва'
How many receipts were there last week?: SELECT COUNT(DISTINCT receipt_id) FROM receipts WHERE sale_date BETWEEN '2025-06-09' AND '2025-06-15'
Revenue from the first to the fifteenth of April.: SELECT SUM(sales) FROM receipts WHERE sale_date BETWEEN '2025-04-01' AND '2025-04-15'
Top three cities by revenue in twenty twenty four.: SELECT city, SUM(sales) FROM receipts WHERE sale_date BETWEEN '2024-01-01' AND '2024-12-31' GROUP BY 1 ORDER BY 2 DESC LIMIT 3
What was the margin in February?: SELECT SUM(sales_net - cost) FROM receipts WHERE sale_date BETWEEN '2025-02-01' AND '2025-02-28'
Sales of Red Bull last month.: SELECT SUM(sales) FROM receipts WHERE sale_date BETWEEN '2025-05-01' AND '2025-05-31' AND brand = 'Red Bull'
Total losses in January.: SELECT SUM(loss_amount) FROM losses WHERE loss_date BETWEEN '2025-01-01' AND '2025-01-31'
Revenue by division on June tenth.: SELECT division, SUM(sales) FROM receipts WHERE sale_date = '2025-06-10' GROUP BY 1
Pyaterochka sales in April.: SELECT SUM(sales) FROM receipts WHERE sale_date BETWEEN '2025-04-01' AND '2025-04-30' AND retail_chain = 'Пятерочка'
Revenue in Samara on March twenty third.: SELECT SUM(sales) FROM receipts WHERE sale_date = '2025-03-23' AND city = 'Самара'
