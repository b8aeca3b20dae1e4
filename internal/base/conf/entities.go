package conf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
)

// maxExpansion bounds the text that entities stand for, in a file and its includes.
const maxExpansion = 16 << 20

// declare gives the decoder the entities of a DOCTYPE. The decoder would expand them
// without bound, so their uses in the document are added up first.
func (r *resource) declare(decoder *xml.Decoder, doctype, document []byte) error {
	if decoder.Entity != nil {
		return errors.New("it has more than one DOCTYPE")
	}
	decoder.Entity = declaredEntities(doctype)
	for piece := range bytes.SplitSeq(document, []byte("&")) {
		name, _, _ := bytes.Cut(piece, []byte(";"))
		r.expanded += int64(len(decoder.Entity[string(name)]))
	}
	if r.expanded > maxExpansion {
		return fmt.Errorf("its entities expand to more than the limit of %d MiB", maxExpansion>>20)
	}
	return nil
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
