# shellcheck shell=bash
# Started by root, its workers drop their privileges. They are replaced once, by a reload.
# watches: nginx
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
mkdir site
seq 50000 > site/numbers.txt
cat > nginx.conf << END
user nobody $(id -gn nobody);
worker_processes 3;
daemon off;
pid pid;
events {}
http {
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  gzip on;
  gzip_types *;
  server {
    listen 127.0.0.1:$port;
    root site;
    location ~ ^/again/(.*) { proxy_pass http://127.0.0.1:$port/\$1; }
  }
}
END
"$CONDA/bin/nginx" -p "$PWD" -c nginx.conf -e log &
server=$!
trap 'kill $server 2> /dev/null || true' EXIT
# It is written once the server has the port.
until [[ -s pid ]]; do
  kill -0 $server
  sleep 0.01
done

fetch() { curl --silent --show-error --noproxy '*' --compressed "http://127.0.0.1:$port/$1?[1-100]" | sha256sum; }
fetch numbers.txt
kill -HUP $server
fetch again/numbers.txt
fetch missing
ps --ppid $server -o user=,comm= | awk '$2 == "nginx" { print $1 }' | sort -u
kill -QUIT $server
wait $server
grep -E 'alert|crit|emerg' log || true
