package weft_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/weft"
)

func TestTLS(t *testing.T) {
	f := serve(t, 2, hello)
	state := f.with(weft.TLSVersions(tls.VersionTLS12, tls.VersionTLS12)).get("/").TLS
	f.equal(state.Version, uint16(tls.VersionTLS12))
	f.equal(state.CipherSuite != 0 && state.PeerCertificates[0].Equal(f.Certificate()), true)
	f.equal(f.get("/").TLS.Version, uint16(tls.VersionTLS13))

	request := f.request("GET", "/", nil)
	f.with(weft.Pin("**", "sha256/"+strings.Repeat("A", 43)+"=")).fails(request, weft.ErrPin)
	f.transport = must(weft.New())
	f.fails(request, weft.ErrCertificate)
	f.equal(f.content(f.with(weft.InsecureSkipVerify(true)).do(request)), "hello")
	_, err := weft.New(weft.CAFile(t.TempDir() + "/missing"))
	f.is(err, weft.ErrFile, fs.ErrNotExist)
}

func TestTrustAndPins(t *testing.T) {
	f := serve(t, 2, hello)
	authority := f.file(toPEM("CERTIFICATE", f.Certificate().Raw))
	digest := sha256.Sum256(f.Certificate().RawSubjectPublicKeyInfo)
	f.equal(f.with(weft.Pin("127.0.0.1", "sha256/"+base64.StdEncoding.EncodeToString(digest[:]))).get("/").StatusCode, 200)
	f.equal(f.with(weft.PinFile("**", authority)).get("/").StatusCode, 200)
	stranger, _ := newIdentity()
	f.with(weft.PinFile("**", f.file(stranger))).fails(f.request("GET", "/", nil), weft.ErrPin)

	f.transport = must(weft.New())
	f.equal(f.with(weft.CAFile(authority), weft.KeepSystemCAs(true)).get("/").StatusCode, 200)
	directory := filepath.Dir(authority)
	f.equal(os.Rename(authority, authority+".pem"), nil)
	must(exec.Command("openssl", "rehash", directory).Output())
	f.equal(f.with(weft.CADirectory(directory)).get("/").StatusCode, 200)
}

func newIdentity() (certificate, key []byte) {
	secret := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "ada"}, NotAfter: time.Now().Add(time.Hour)}
	der := must(x509.CreateCertificate(rand.Reader, template, template, secret.Public(), secret))
	return toPEM("CERTIFICATE", der), toPEM("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(secret)))
}

func TestClientCertificates(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, certificate := range r.TLS.PeerCertificates {
			io.WriteString(w, certificate.Subject.CommonName)
		}
	}))
	server.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
	f := start(t, 2, server)
	certificate, key := newIdentity()
	both := []byte(string(certificate) + string(key))
	for _, identity := range []weft.Option{
		weft.ClientCertificatePEM(certificate, key, ""), weft.ClientCertificatePEM(both, nil, ""),
		weft.ClientCertificateFile(f.file(certificate), f.file(key), ""), weft.ClientCertificateFile(f.file(both), "", ""),
	} {
		f.equal(f.content(f.with(identity).get("/")), "ada")
	}
	f.equal(f.content(f.get("/")), "")

	locked := must(exec.Command("openssl", "pkey", "-in", f.file(key), "-aes128", "-passout", "pass:sesame").Output())
	f.equal(f.content(f.with(weft.ClientCertificatePEM(certificate, locked, "sesame")).get("/")), "ada")
	_, err := f.transport.Derive(weft.ClientCertificatePEM(certificate, locked, "wrong"))
	f.is(err, weft.ErrInvalid)
}

func TestCiphersResumptionAndTheKeyLog(t *testing.T) {
	f := serve(t, 2, hello)
	log := f.file(nil)
	state := f.with(weft.TLSCiphers("", "TLS_CHACHA20_POLY1305_SHA256"), weft.KeyLogFile(log)).get("/").TLS
	f.equal(state.CipherSuite, tls.TLS_CHACHA20_POLY1305_SHA256)
	f.equal(strings.Contains(string(must(os.ReadFile(log))), "CLIENT_TRAFFIC_SECRET_0"), true)

	for _, resume := range []bool{true, false} {
		f := f.with(weft.TLSResumption(resume))
		f.content(f.get("/"))
		f.transport.CloseIdleConnections()
		response := f.get("/")
		f.equal([]any{response.TLS.DidResume, f.content(response)}, []any{resume, "hello"})
	}
}
