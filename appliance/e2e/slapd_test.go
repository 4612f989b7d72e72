package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-ldap/ldap/v3"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

const (
	ldapBase           = "dc=example,dc=com"
	ldapRoot           = "cn=root," + ldapBase
	ldapReader         = "cn=reader," + ldapBase
	ldapReaderPassword = "the reader's password"
	ldapPassword       = "directory pass phrase"
)

// slapdConfig lets an empty password bind, as Active Directory does, and has the part of its schema that Deskhand reads.
// Only paged searches get more than 500 entries, and those of cn=limited never do.
const slapdConfig = `
include {package}/etc/ldap/schema/core.schema
include {package}/etc/ldap/schema/cosine.schema
include {package}/etc/ldap/schema/inetorgperson.schema
include {package}/etc/ldap/schema/nis.schema
attributetype ( 1.2.840.113556.1.4.2 NAME 'objectGUID' SYNTAX 1.3.6.1.4.1.1466.115.121.1.40 )
attributetype ( 1.2.840.113556.1.4.8 NAME 'userAccountControl' SYNTAX 1.3.6.1.4.1.1466.115.121.1.27 )
attributetype ( 1.2.840.113556.1.4.159 NAME 'accountExpires' SYNTAX 1.3.6.1.4.1.1466.115.121.1.27 )
attributetype ( 1.2.840.113556.1.4.221 NAME 'sAMAccountName' SUP name )
attributetype ( 1.2.840.113556.1.4.656 NAME 'userPrincipalName' SUP name )
attributetype ( 1.2.840.113556.1.4.782 NAME 'objectCategory' SUP name )
objectclass ( 1.2.840.113556.1.5.9 NAME 'user' SUP top STRUCTURAL MUST cn
  MAY ( objectGUID $ userAccountControl $ accountExpires $ sAMAccountName $ userPrincipalName $ objectCategory $ mail $ userPassword ) )
objectclass ( 1.2.840.113556.1.5.8 NAME 'group' SUP top STRUCTURAL MUST cn MAY member )
modulepath {package}/usr/lib/ldap
moduleload back_mdb
moduleload memberof
moduleload ppolicy
allow bind_anon_dn
TLSCertificateFile {folder}/server.pem
TLSCertificateKeyFile {folder}/server.key
database mdb
suffix "dc=example,dc=com"
rootdn "cn=root,dc=example,dc=com"
rootpw root
directory {folder}
maxsize 268435456
dbnosync
index objectClass,uid,mail,member,uniqueMember,memberUid eq
limits dn.exact="cn=limited,dc=example,dc=com" size=2
limits users size=500 size.prtotal=unlimited
access to attrs=userPassword by * auth
access to * by users read
overlay memberof
memberof-group-oc group
overlay ppolicy
`

// slapd is a real OpenLDAP server on loopback, in a folder of its own.
type slapd struct {
	t             testing.TB
	folder        string
	plain, secure string
	ca            string
	process       *exec.Cmd
	root          *ldap.Conn
}

// selfSigned returns a certificate for 127.0.0.1 that is its own authority, and its key.
func selfSigned(t testing.TB) (certificate, key string) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Example"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	require.NoError(t, err)
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}

func startSlapd(t testing.TB) *slapd {
	d := &slapd{t: t, folder: t.TempDir(), plain: "ldap://" + ReserveAddress(t), secure: "ldaps://" + ReserveAddress(t)}
	var key string
	d.ca, key = selfSigned(t)
	config := strings.NewReplacer("{package}", installedInCache(t, "slapd"), "{folder}", d.folder).Replace(slapdConfig)
	for name, content := range map[string]string{"server.pem": d.ca, "server.key": key, "slapd.conf": config} {
		require.NoError(t, os.WriteFile(filepath.Join(d.folder, name), []byte(content), 0o600))
	}
	d.start()
	t.Cleanup(d.stop)
	d.add(ldapBase, "objectClass", "domain")
	for _, unit := range []string{"people", "groups"} {
		d.add("ou="+unit+","+ldapBase, "objectClass", "organizationalUnit")
	}
	for _, account := range []string{ldapReader, "cn=limited," + ldapBase} {
		d.add(account, "objectClass", "person", "sn", "service", "userPassword", ldapReaderPassword)
	}
	return d
}

func (d *slapd) start() {
	unpacked := installedInCache(d.t, "slapd")
	libraries, _ := filepath.Glob(filepath.Join(unpacked, "usr", "lib", "*-linux-*"))
	log, err := os.Create(filepath.Join(d.folder, "log"))
	require.NoError(d.t, err)
	defer log.Close()
	d.process = exec.Command(filepath.Join(unpacked, "usr", "sbin", "slapd"), "-d", "none", "-f", filepath.Join(d.folder, "slapd.conf"), "-h", d.plain+" "+d.secure)
	d.process.Env, d.process.Stderr = []string{"LD_LIBRARY_PATH=" + strings.Join(libraries, ":")}, log
	require.NoError(d.t, d.process.Start())
	Until(d.t, func() bool { d.root, err = ldap.DialURL(d.plain); return err == nil }, func() string {
		said, _ := os.ReadFile(log.Name())
		return string(said)
	})
	require.NoError(d.t, d.root.Bind(ldapRoot, "root"))
}

func (d *slapd) stop() {
	if d.process.ProcessState == nil {
		d.root.Close()
		d.process.Process.Signal(os.Interrupt)
		d.process.Wait()
	}
}

// add takes names and values in turn.
func (d *slapd) add(dn string, attributes ...string) string {
	d.t.Helper()
	values := map[string][]string{}
	for i := 0; i < len(attributes); i += 2 {
		values[attributes[i]] = append(values[attributes[i]], attributes[i+1])
	}
	request := ldap.NewAddRequest(dn, nil)
	for name, list := range values {
		request.Attribute(name, list)
	}
	require.NoError(d.t, d.root.Add(request))
	return dn
}

func (d *slapd) set(dn, attribute string, values ...string) {
	d.t.Helper()
	request := ldap.NewModifyRequest(dn, nil)
	request.Replace(attribute, values)
	require.NoError(d.t, d.root.Modify(request))
}

func (d *slapd) remove(dns ...string) {
	for _, dn := range dns {
		require.NoError(d.t, d.root.Del(ldap.NewDelRequest(dn, nil)))
	}
}

func (d *slapd) person(name string) string {
	d.t.Helper()
	return d.add(fmt.Sprintf("uid=%s,ou=people,%s", name, ldapBase),
		"objectClass", "inetOrgPerson", "cn", strings.ToUpper(name[:1])+name[1:], "sn", name, "mail", name+"@Example.com", "userPassword", ldapPassword)
}

// group also lists the reading account, since this class of group cannot be empty.
func (d *slapd) group(name string, members ...string) string {
	d.t.Helper()
	dn := d.add("cn="+name+",ou=groups,"+ldapBase, "objectClass", "groupOfNames", "member", ldapReader)
	d.seat(dn, members...)
	return dn
}

func (d *slapd) seat(group string, members ...string) {
	d.set(group, "member", append(members, ldapReader)...)
}

// serve points a site at the server, and leaves LDAP off.
func (d *slapd) serve(s *Site) {
	s.Must(put, "/api/secrets/ldap", Object{"value": ldapReaderPassword})
	s.Must(put, "/api/ldap", Object{"url": d.plain, "bind_dn": ldapReader, "bind_password": "secret://ldap", "base_dn": ldapBase})
}
