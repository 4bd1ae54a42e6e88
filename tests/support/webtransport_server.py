"""A WebTransport echo server on loopback. Prints its port and certificate hash, and ends when its input closes.

A datagram or a bidirectional stream is echoed in place, and a unidirectional stream on a new one once it ends.
The unidirectional messages "call" and "kick" make it open a bidirectional stream, and close the session.
"""

import asyncio
import datetime
import json
import sys

from aioquic.asyncio import QuicConnectionProtocol, serve
from aioquic.buffer import encode_uint_var
from aioquic.h3.connection import H3_ALPN, H3Connection
from aioquic.h3.events import DatagramReceived, HeadersReceived, WebTransportStreamDataReceived
from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.connection import stream_is_unidirectional
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec

CLOSE_SESSION_CAPSULE = 0x2843


class Echo(QuicConnectionProtocol):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.http = None
        self.unfinished = {}

    def quic_event_received(self, quic_event):
        self.http = self.http or H3Connection(self._quic, enable_webtransport=True)
        for event in self.http.handle_event(quic_event):
            if isinstance(event, HeadersReceived):
                headers = [(b":status", b"200"), (b"sec-webtransport-http3-draft", b"draft02")]
                self.http.send_headers(event.stream_id, headers)
            elif isinstance(event, DatagramReceived):
                self.http.send_datagram(event.stream_id, event.data)
            elif isinstance(event, WebTransportStreamDataReceived):
                self.on_stream_data(event)

    def on_stream_data(self, event):
        if not stream_is_unidirectional(event.stream_id):
            self._quic.send_stream_data(event.stream_id, event.data, event.stream_ended)
            return
        message = self.unfinished.pop(event.stream_id, b"") + event.data
        if not event.stream_ended:
            self.unfinished[event.stream_id] = message
        elif message == b"kick":
            body = (7).to_bytes(4, "big") + b"kicked"
            capsule = encode_uint_var(CLOSE_SESSION_CAPSULE) + encode_uint_var(len(body)) + body
            self.http.send_data(event.session_id, capsule, end_stream=True)
        else:
            stream = self.http.create_webtransport_stream(event.session_id, is_unidirectional=message != b"call")
            self._quic.send_stream_data(stream, message, True)


def self_signed(key):
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")])
    now, day = datetime.datetime.now(datetime.timezone.utc), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder().subject_name(name).issuer_name(name).public_key(key.public_key())
    builder = builder.serial_number(x509.random_serial_number()).not_valid_before(now - day).not_valid_after(now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    return builder.sign(key, hashes.SHA256())


async def main():
    configuration = QuicConfiguration(is_client=False, alpn_protocols=H3_ALPN, max_datagram_frame_size=65536)
    configuration.private_key = ec.generate_private_key(ec.SECP256R1())
    configuration.certificate = self_signed(configuration.private_key)
    server = await serve("127.0.0.1", 0, configuration=configuration, create_protocol=Echo)
    port = server._transport.get_extra_info("sockname")[1]
    fingerprint = list(configuration.certificate.fingerprint(hashes.SHA256()))
    print(json.dumps({"url": f"https://127.0.0.1:{port}/echo", "hash": fingerprint}), flush=True)
    await asyncio.to_thread(sys.stdin.read)


asyncio.run(main())
