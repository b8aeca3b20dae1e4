package expr

import (
	"errors"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// Later releases of Java turn down more hosts.
const urlRules = "java.specification.version=1[1-9]"

// URLTuple stands for the table function. As a call it returns the columns of its one row as an array.
const URLTuple = "org.apache.hadoop.hive.ql.udf.generic.GenericUDTFParseUrlTuple"

var urlTupleForms = forms(
	onRows(newURLTuple, arrays, plainTexts).andMore(Param{Kinds: plainTexts, Constant: true, Like: `[\w:-]*`}).needs(urlRules).failing())

var parseURLForms = forms(
	onRows(newParseURL, plainTexts, texts).andConstant(plainTexts).needs(urlRules).failing(),
	onRows(newParseURL, plainTexts, texts).andConstant(plainTexts).andText(`[\w-]*`).needs(urlRules).failing())

// javaURL is what java.net.URL finds in a text. It decodes nothing, and checks little, unlike package url.
type javaURL struct {
	protocol, host, path, file      string
	authority, userInfo, query, ref columnar.Value
}

var (
	protocols = []string{"http", "https", "ftp", "file", "mailto", "jrt", "jmod"}

	errJarURL = errors.New("parse_url has no twin for a jar: URL; set tezling.enabled=false for this query")
)

// cutValue returns what follows a separator, or NULL.
func cutValue(text, separator string) (before string, after columnar.Value) {
	before, rest, found := strings.Cut(text, separator)
	return before, columnar.Value{String: rest, Null: !found}
}

func parseURL(text string) (u javaURL, err error) {
	text = javalang.Trim(text)
	if len(text) >= 4 && strings.EqualFold(text[:4], "url:") {
		text = text[4:]
	}
	scheme, rest, found := strings.Cut(text, ":")
	known := slices.IndexFunc(protocols, func(name string) bool { return len(name) == len(scheme) && strings.EqualFold(name, scheme) })
	if strings.EqualFold(scheme, "jar") && strings.Contains(rest, "!/") {
		return u, errJarURL
	}
	if !found || known < 0 {
		return u, errNull
	}
	u.protocol, u.authority.Null, u.userInfo.Null = protocols[known], true, true
	u.file, u.ref = cutValue(rest, "#")
	if u.protocol == "mailto" {
		u.ref, u.path, u.query.Null = columnar.Value{Null: true}, u.file, true
		if at := strings.LastIndexByte(u.file, '?'); at >= 0 {
			u.path, u.query = u.file[:at], columnar.Value{String: u.file[at+1:]}
		}
		return u, orNull(strings.TrimSpace(u.file) != "")
	}
	if strings.HasPrefix(u.file, "//") && !strings.HasPrefix(u.file, "////") {
		end := 2 + strings.IndexAny(u.file[2:], "/?")
		if end < 2 {
			end = len(u.file)
		}
		u.authority, u.file = columnar.Value{String: u.file[2:end]}, u.file[end:]
	}
	u.path, u.query = cutValue(u.file, "?")
	return u, orNull(u.parseAuthority())
}

// foreignDelimiters look like marks that would end a host.
const foreignDelimiters = "⁇⁈⁉℀℁℅℆⩴﹕﹖﹟﹫＃／：？＠"

func (u *javaURL) parseAuthority() bool {
	address := u.authority.String
	switch user, rest, _ := strings.Cut(address, "@"); strings.Count(address, "@") {
	case 0:
	case 1:
		u.userInfo, address = columnar.Value{String: user}, rest
	default:
		return true
	}
	var port string
	u.host, port, _ = strings.Cut(address, ":")
	if strings.HasPrefix(address, "[") {
		inner, rest, closed := strings.Cut(address[1:], "]")
		ip, err := netip.ParseAddr(inner)
		if !closed || err != nil || !ip.Is6() || rest != "" && rest[0] != ':' {
			return false
		}
		u.host, port = address[:len(inner)+2], strings.TrimPrefix(rest, ":")
	}
	number, err := strconv.ParseInt(port, 10, 32)
	return (port == "" || err == nil && number >= -1) && !strings.ContainsFunc(u.host, func(r rune) bool {
		return r < ' ' || r == 0x7f || r > 0x7f && strings.ContainsRune(foreignDelimiters, r)
	})
}

func (u *javaURL) part(name string) columnar.Value {
	switch name {
	case "PROTOCOL":
		return columnar.Value{String: u.protocol}
	case "HOST":
		return columnar.Value{String: u.host}
	case "PATH":
		return columnar.Value{String: u.path}
	case "FILE":
		return columnar.Value{String: u.file}
	case "AUTHORITY":
		return u.authority
	case "USERINFO":
		return u.userInfo
	case "QUERY":
		return u.query
	case "REF":
		return u.ref
	}
	return columnar.Value{Null: true}
}

func parameterOf(query, key string) columnar.Value {
	for parameter := range strings.SplitSeq(query, "&") {
		if name, value := cutValue(parameter, "="); name == key && !value.Null {
			return value
		}
	}
	return columnar.Value{Null: true}
}

func newParseURL(c compiler, result columnar.Type, args []operand) Expr {
	name := args[1].value.String
	return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		u, err := parseURL(in[0].Strings[row])
		if err != nil {
			return nil, err
		}
		part := u.part(name)
		if len(args) == 3 {
			part = parameterOf(u.query.String, args[2].value.String)
			part.Null = part.Null || name != "QUERY"
		}
		return append(dst, part.String...), orNull(!part.Null)
	}), c.repair(args[0]))
}

func newURLTuple(c compiler, result columnar.Type, args []operand) Expr {
	return c.lenient(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		u, err := parseURL(in[0].Value(row).String)
		if errors.Is(err, errJarURL) {
			return nil, err
		}
		for _, name := range args[1:] {
			part := u.part(name.value.String)
			if key, found := strings.CutPrefix(name.value.String, "QUERY:"); found {
				part = parameterOf(u.query.String, key)
			}
			dst = packed.Item{Null: part.Null || err != nil, Body: part.String}.Append(dst)
		}
		return dst, nil
	}), c.repair(args[0]))
}
