package weft

// #include "shim.h"
import "C"

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"sync"
)

// CAFile trusts the authorities in a PEM file, in place of the system's. It adds up with
// [CADirectory] and [CAPEM].
func CAFile(path string) Option {
	return func(c *config) { C.weft_client_builder_set_ca_file(c.builder, lend(path)) }
}

// CADirectory is [CAFile] for a directory prepared by `openssl rehash`.
func CADirectory(path string) Option {
	return func(c *config) { C.weft_client_builder_set_ca_directory(c.builder, lend(path)) }
}

// CAPEM is [CAFile] for PEM text.
func CAPEM(pem []byte) Option {
	return func(c *config) { C.weft_client_builder_set_ca_pem(c.builder, lendBytes(pem)) }
}

// KeepSystemCAs trusts the system's authorities beside your own. Default: false.
func KeepSystemCAs(keep bool) Option {
	return func(c *config) { C.weft_client_builder_set_keep_system_cas(c.builder, C.bool(keep)) }
}

// ProxyCAFile is [CAFile] for HTTPS proxies.
func ProxyCAFile(path string) Option {
	return func(c *config) { C.weft_client_builder_set_proxy_ca_file(c.builder, lend(path)) }
}

// InsecureSkipVerify accepts any certificate for any name, which lets anyone on the path read and
// change the traffic. Default: false.
func InsecureSkipVerify(skip bool) Option {
	return func(c *config) { C.weft_client_builder_set_insecure_skip_verify(c.builder, C.bool(skip)) }
}

// ClientCertificateFile is the identity to show any server that asks, from PEM files. The key may
// be empty if it is in the certificate's file, and the password if there is none.
func ClientCertificateFile(certificate, key, password string) Option {
	return func(c *config) {
		C.weft_client_builder_set_client_certificate_file(c.builder, lend(certificate), lendOptional(key), lendOptional(password))
	}
}

// ClientCertificatePEM is [ClientCertificateFile] for PEM text.
func ClientCertificatePEM(certificate, key []byte, password string) Option {
	return func(c *config) {
		C.weft_client_builder_set_client_certificate_pem(c.builder, lendBytes(certificate), lendOptional(string(key)), lendOptional(password))
	}
}

// Pin fails hosts that match pattern with [ErrPin] unless their verified chain has a pinned key. A
// pattern is a host, "*.host", "**.host" or "**". A pin is "sha256/" and the base64 digest of a
// SubjectPublicKeyInfo.
func Pin(pattern, pin string) Option {
	return func(c *config) { C.weft_client_builder_add_pin(c.builder, lend(pattern), lend(pin)) }
}

// PinFile is [Pin] for the public key or certificate in a PEM or DER file.
func PinFile(pattern, path string) Option {
	return func(c *config) { C.weft_client_builder_add_pin_file(c.builder, lend(pattern), lend(path)) }
}

// The distance from weft's numbers for TLS 1.2 and 1.3 to the protocol's own.
const tlsVersionOffset = tls.VersionTLS12 - C.WEFT_TLS_1_2

// TLSVersions takes [tls.VersionTLS12] and [tls.VersionTLS13], which are the defaults.
func TLSVersions(oldest, newest uint16) Option {
	return func(c *config) {
		C.weft_client_builder_set_tls_versions(c.builder, C.weft_tls_version(oldest)-tlsVersionOffset, C.weft_tls_version(newest)-tlsVersionOffset)
	}
}

// TLSCiphers takes OpenSSL's lists for TLS 1.2 and TLS 1.3. An empty one keeps its default.
func TLSCiphers(tls12, tls13 string) Option {
	return func(c *config) {
		C.weft_client_builder_set_tls_ciphers(c.builder, lendOptional(tls12), lendOptional(tls13))
	}
}

// TLSResumption lets new connections resume earlier sessions. Default: true.
func TLSResumption(resume bool) Option {
	return func(c *config) { C.weft_client_builder_set_tls_resumption(c.builder, C.bool(resume)) }
}

// KeyLogFile appends each connection's secrets to a file, for Wireshark. Empty means none.
func KeyLogFile(path string) Option {
	return func(c *config) { C.weft_client_builder_set_key_log_file(c.builder, lendOptional(path)) }
}

// tlsStates remembers the state of recent connections, since parsing certificates is dear.
type tlsStates struct {
	mu     sync.Mutex
	recent [128]struct {
		id    uint64
		state *tls.ConnectionState
	}
}

func (s *tlsStates) of(route *C.weft_route, id uint64) *tls.ConnectionState {
	s.mu.Lock()
	defer s.mu.Unlock()
	slot := &s.recent[id%uint64(len(s.recent))]
	if slot.id != id || id == 0 {
		slot.id, slot.state = id, connectionState(route)
	}
	return slot.state
}

func connectionState(route *C.weft_route) *tls.ConnectionState {
	state := &tls.ConnectionState{
		Version:           uint16(C.weft_route_tls_version(route) + tlsVersionOffset),
		HandshakeComplete: true,
		DidResume:         bool(C.weft_route_tls_resumed(route)),
	}
	if C.weft_route_protocol(route) == C.WEFT_HTTP_2 {
		state.NegotiatedProtocol = "h2"
	}
	cipher := text(C.weft_route_tls_cipher(route))
	for _, suite := range append(tls.CipherSuites(), tls.InsecureCipherSuites()...) {
		if suite.Name == cipher {
			state.CipherSuite = suite.ID
		}
	}
	for i := C.uint32_t(0); ; i++ {
		certificate := C.weft_route_certificate(route, i)
		if certificate == nil {
			return state
		}
		parsed, err := x509.ParseCertificate(bytes.Clone(view(certificate.der)))
		if err != nil {
			return state // Go's parser is the stricter one.
		}
		state.PeerCertificates = append(state.PeerCertificates, parsed)
	}
}
