"""Start the echo server that is named on the command line, use it as its clients would, and print what happens."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor


def read_all(connection):
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))


def echoes(address, message):
    with socket.create_connection(address, timeout=30) as connection, ThreadPoolExecutor(1) as reader:
        reply = reader.submit(read_all, connection)
        connection.sendall(message)
        connection.shutdown(socket.SHUT_WR)
        return reply.result() == message


with subprocess.Popen(
    [sys.argv[1], "0", "2000"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
) as server:
    try:
        address = ("127.0.0.1", int(server.stdout.readline().rsplit(":", 1)[1]))
        with socket.create_connection(address, timeout=30) as idle, ThreadPoolExecutor(20) as clients:
            messages = [bytes([n]) * (n * 50_000) for n in range(20)]
            print("echoed:", sum(clients.map(lambda message: echoes(address, message), messages)))
            print("idle client got:", read_all(idle))
    finally:
        server.terminate()
    print(server.communicate(timeout=30)[0], "status: ", server.returncode, sep="")
