package conf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tezling/tezling/internal/base/javalang"
)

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
	origins  []string // of the documents, in the order of reading
	includes int
	expanded int64 // the bytes that entities stand for
}

// readResource returns an empty resource if there is no such file.
func readResource(path *classpath, name string) (*resource, error) {
	r := &resource{path: path, settings: settings{}}
	doc, err := path.find(name)
	if doc == nil {
		return r, err
	}
	return r, r.parse(doc)
}

// parse names the innermost file in its errors.
func (r *resource) parse(doc *document) error {
	r.origins = append(r.origins, doc.origin)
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
	decoder.CharsetReader = func(name string, rest io.Reader) (_ io.Reader, err error) {
		if rest, err = decodeCharset(name, rest); err == nil {
			data, err = io.ReadAll(rest) // declare needs the text that the decoder sees
		}
		return bytes.NewReader(data), err
	}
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
			err = p.declare(decoder, token, data)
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
		p.key = javalang.Trim(string(p.text))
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
			return fmt.Errorf("the included file %s is missing or out of reach: add it, or give the include a fallback", p.missing)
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
