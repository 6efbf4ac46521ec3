# Usage: use_http_server.sh SERVER SCRATCH. Starts the example on loopback, with and without TLS, and uses it.
set -eu
program=$1 scratch=$2
rm -rf "$scratch" && mkdir "$scratch" && cd "$scratch"
mkfifo output

start() {
  "$program" -listen 127.0.0.1:0 "$@" >output &
  server=$!
  trap 'kill $server' EXIT
  exec 3<output
  read -r _ _ address <&3
}

stop() {
  trap - EXIT
  kill -TERM "$server"
  cat <&3
  wait "$server"
}

get() {
  curl --silent --show-error --noproxy '*' --max-time 30 --write-out 'status %{http_code}\n' "$@"
}

start
get "http://$address/hello/plain"
get "http://$address/wait/10ms"
get "http://$address/wait/1h"
get "http://$address/nowhere"
stop

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
  -keyout key.pem -out cert.pem 2>openssl.log
start -cert cert.pem -key key.pem
get --cacert cert.pem --http2 "https://$address/hello/curl"
printf 'GET /hello/openssl HTTP/1.0\r\n\r\n' | openssl s_client -quiet -CAfile cert.pem -connect "$address" 2>>openssl.log
stop
