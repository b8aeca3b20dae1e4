package conf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxIncludes bounds the files that one resource includes, at any depth.
const maxIncludes = 256

// setting is what one XML resource says about a key. It may be final without
// having a value.
type setting struct {
	value    string
	hasValue bool
	final    bool
}

type settings map[string]setting

func (all settings) add(key string, s setting) {
	key = currentName(key)
	earlier := all[key]
	if earlier.final {
		return
	}
	if !s.hasValue {
		s.value, s.hasValue = earlier.value, earlier.hasValue
	}
	all[key] = s
}

// resource gathers the settings of an XML file and of those that it includes.
type resource struct {
	path     *classpath
	settings settings
	includes int
}

func readResource(path *classpath, name string) (settings, error) {
	doc, err := path.find(name)
	if doc == nil {
		return nil, err
	}
	r := resource{path: path, settings: settings{}}
	if err := r.parse(doc); err != nil {
		return nil, err
	}
	return r.settings, nil
}

// parse names the innermost file in its errors.
func (r *resource) parse(doc *document) error {
	p := parser{resource: r}
	err := p.run(doc.data)
	if _, named := errors.AsType[*fileError](err); err == nil || named {
		return err
	}
	return &fileError{doc.origin, err}
}

type fileError struct {
	origin string
	cause  error
}

func (e *fileError) Error() string { return fmt.Sprintf("reading %s: %v", e.origin, e.cause) }
func (e *fileError) Unwrap() error { return e.cause }

// include applies the file at href and reports whether it exists. Hadoop tries
// the classpath, then a URL, then the working directory; never the directory of
// the including file.
func (r *resource) include(href string) (found bool, err error) {
	if r.includes++; r.includes > maxIncludes {
		return false, fmt.Errorf("more than %d includes: look for a file that includes itself", maxIncludes)
	}
	var doc *document
	if filepath.IsLocal(href) {
		if doc, err = r.path.find(href); err != nil {
			return false, err
		}
	}
	if doc == nil {
		if u, err := url.Parse(href); err == nil && u.Scheme != "" {
			if u.Scheme != "file" {
				return false, fmt.Errorf("cannot include a URL of scheme %s: include a local copy instead", u.Scheme)
			}
			href = u.Path + u.Opaque
		}
		if doc, err = readFile(r.path.resolve(href)); doc == nil {
			return false, err
		}
	}
	return true, r.parse(doc)
}

// parser walks one document. Like Hadoop, it goes by local names and does not
// mind where an element stands.
type parser struct {
	*resource
	text    []byte // since the last name, value or final began
	key     string
	current setting

	missing     string // the href of the open include, if it was not found
	hasFallback bool
}

func (p *parser) run(data []byte) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = decodeCharset
	for hasRoot := false; ; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			hasRoot = true
			err = p.start(token)
		case xml.EndElement:
			err = p.end(token.Name.Local)
		case xml.CharData:
			p.text = append(p.text, token...)
		case xml.Directive:
			decoder.Entity = declaredEntities(token)
		}
		switch {
		case err == nil:
		case !errors.Is(err, io.EOF):
			return err
		case hasRoot:
			return nil
		default:
			return errors.New("it has no XML element: remove the file or write <configuration/> in it")
		}
	}
}

func decodeCharset(name string, r io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToUpper(name), "UTF") { // UTF-16 was decoded by its byte order mark
		return r, nil
	}
	charset, err := ianaindex.IANA.Encoding(name)
	if charset == nil || err != nil {
		// Java also takes informal names. This table cannot come first, as it
		// reads Latin-1 as windows-1252.
		charset, err = htmlindex.Get(name)
	}
	if err != nil {
		return nil, errors.New("unknown encoding: save the file as UTF-8")
	}
	return charset.NewDecoder().Reader(r), nil
}

// declaredEntities returns the plain-text entities of a DOCTYPE. Using any other
// kind is then an error that names it.
func declaredEntities(doctype []byte) map[string]string {
	entities := map[string]string{}
	declaration := regexp.MustCompile(`<!ENTITY\s+([^\s%]+)\s+(?:"([^"<&]*)"|'([^'<&]*)')`)
	for _, match := range declaration.FindAllStringSubmatch(string(doctype), -1) {
		if _, declared := entities[match[1]]; !declared {
			entities[match[1]] = match[2] + match[3]
		}
	}
	return entities
}

func (p *parser) start(element xml.StartElement) error {
	switch element.Name.Local {
	case "property":
		p.key, _ = attribute(element, "name")
		p.current.value, p.current.hasValue = attribute(element, "value")
		final, _ := attribute(element, "final")
		p.current.final = final == "true"
	case "name", "value", "final":
		p.text = p.text[:0]
	case "include":
		if href, ok := attribute(element, "href"); ok {
			found, err := p.include(href)
			if !found {
				p.missing = href
			}
			return err
		}
	case "fallback":
		p.hasFallback = true
	}
	return nil
}

func (p *parser) end(element string) error {
	switch element {
	case "name":
		p.key = trim(string(p.text))
	case "value":
		if len(p.text) > 0 {
			p.current.value, p.current.hasValue = string(p.text), true
		}
	case "final":
		p.current.final = string(p.text) == "true"
	case "property":
		inUnusedFallback := p.hasFallback && p.missing == ""
		if p.key != "" && !inUnusedFallback {
			p.settings.add(p.key, p.current)
		}
	case "include":
		if p.missing != "" && !p.hasFallback {
			return fmt.Errorf("the included file %s is missing: add it, or give the include a fallback", p.missing)
		}
		p.missing, p.hasFallback = "", false
	}
	return nil
}

// attributeSpaces applies XML's rule for attributes, which encoding/xml leaves out.
var attributeSpaces = strings.NewReplacer("\n", " ", "\t", " ")

func attribute(element xml.StartElement, name string) (string, bool) {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return attributeSpaces.Replace(a.Value), true
		}
	}
	return "", false
}
