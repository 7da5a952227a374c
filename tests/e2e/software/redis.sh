# shellcheck shell=bash
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
redis-server --bind 127.0.0.1 --port "$port" --unixsocket socket --save '' --pidfile '' \
  --io-threads 2 --lazyfree-lazy-user-flush yes > log &
server=$!

# Through the socket in this folder, which only this server can have made, and only once it has the port.
ask() { redis-cli -s socket "$@"; }
until [[ -S socket ]]; do
  kill -0 $server
  sleep 0.01
done

redis-benchmark -h 127.0.0.1 -p "$port" -q -n 3000 -c 8 -P 4 -r 1000 -t set,get,lpush,sadd,hset,zadd > /dev/null
ask llen mylist
ask eval 'return #cjson.encode(redis.call("lrange", "mylist", 0, 99))' 0
ask bgsave
until [[ -e dump.rdb ]]; do sleep 0.01; done
ask flushall
ask shutdown nosave
wait $server
