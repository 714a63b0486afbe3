-- Inserts, an index, a join and grouping. @rows is the size of the job.
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, item TEXT, price REAL);
INSERT INTO orders
    SELECT value, value * 7919 % 1000, 'item ' || (value * 31 % 977), value % 100 / 4.0
    FROM generate_series(1, @rows);
CREATE INDEX by_item ON orders (item, price);
CREATE TABLE customers AS SELECT DISTINCT customer AS id, 'name ' || customer AS name FROM orders;
SELECT name, sum(price) FROM orders JOIN customers ON customers.id = customer
    GROUP BY name ORDER BY 2 DESC, 1 LIMIT 3;
UPDATE orders SET price = price * 2 WHERE item LIKE '%7';
SELECT count(DISTINCT item), avg(price) FROM orders;
