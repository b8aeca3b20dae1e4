package tez

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// edgesKey is the member of a payload that maps fields to inputs and outputs.
// Every other member is a parameter, under the name of its field.
const edgesKey = "@edges"

// className returns the name under which a value's type is registered.
func className(v any) string {
	t := reflect.TypeOf(v)
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return fmt.Sprint(t)
}

// structOf returns the struct that v points to, or a copy if v is the struct.
func structOf(v any) (reflect.Value, error) {
	value := reflect.Indirect(reflect.ValueOf(v))
	if value.Kind() != reflect.Struct || value.Type().Name() == "" {
		return value, fmt.Errorf("a %T cannot be sent to a task; use a pointer to a named struct", v)
	}
	if !value.CanAddr() {
		copied := reflect.New(value.Type()).Elem()
		copied.Set(value)
		return copied, nil
	}
	return value, nil
}

func isParameter(f reflect.StructField) bool {
	return f.IsExported() && !isField(f.Type) && f.Tag.Get("json") != "-"
}

// payloadOf returns a value's parameters, and the names of its fields' edges.
func payloadOf(v any, edges map[string][]string) ([]byte, error) {
	value, err := structOf(v)
	if err != nil {
		return nil, err
	}
	object := make(map[string]any)
	if len(edges) > 0 {
		object[edgesKey] = edges
	}
	seen := make(map[string]bool)
	for _, f := range members(value.Type()) {
		if isParameter(f) {
			if seen[f.Name] {
				return nil, fmt.Errorf("%s has two parameters named %s", className(v), f.Name)
			}
			seen[f.Name] = true
		}
		member := value.FieldByIndex(f.Index)
		switch {
		case isField(f.Type) || member.IsZero():
		case !f.IsExported():
			return nil, fmt.Errorf("%s.%s is set, but only exported fields reach the tasks", className(v), f.Name)
		case isParameter(f):
			if object[f.Name], err = encodeParameter(member); err != nil {
				return nil, fmt.Errorf("%s.%s: %w", className(v), f.Name, err)
			}
		}
	}
	payload, err := json.Marshal(object)
	// As a setting, ${name} would be expanded.
	return bytes.ReplaceAll(payload, []byte("$"), []byte(`\u0024`)), err
}

func encodeParameter(member reflect.Value) (json.RawMessage, error) {
	encoded, err := json.Marshal(member.Addr().Interface())
	if err != nil {
		return nil, err
	}
	if bytes.Contains(bytes.ReplaceAll(encoded, []byte(`\\`), nil), []byte(`\ufffd`)) {
		return nil, errors.New("a string that is not UTF-8 would change on the way; use a []byte")
	}
	copied := reflect.New(member.Type())
	if err := json.Unmarshal(encoded, copied.Interface()); err != nil {
		return nil, err
	}
	isZero := func(v reflect.Value) bool { return v.IsZero() || reflect.Indirect(v).IsZero() }
	if isZero(copied.Elem()) && !isZero(member) {
		return nil, fmt.Errorf("JSON carries nothing of this %v", member.Type())
	}
	return encoded, survives(member, copied.Elem())
}

// survives returns an error if a value's copy through JSON has lost part of it.
// A type that marshals itself is trusted.
func survives(sent, got reflect.Value) (err error) {
	t := sent.Type()
	if p := reflect.PointerTo(t); p.Implements(reflect.TypeFor[json.Marshaler]()) || p.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return nil
	}
	switch t.Kind() {
	case reflect.Interface, reflect.Pointer:
		if sent.IsNil() || got.IsNil() {
			return nil
		}
		if t := sent.Elem().Type(); t != got.Elem().Type() {
			return fmt.Errorf("a %v in an interface would arrive as a %v; use a concrete type", t, got.Elem().Type())
		}
		return survives(sent.Elem(), got.Elem())
	case reflect.Struct:
		for i := 0; i < t.NumField() && err == nil; i++ {
			switch f := t.Field(i); {
			case f.Tag.Get("json") == "-" || sent.Field(i).IsZero():
			case !f.IsExported() && got.Field(i).IsZero():
				err = fmt.Errorf("%v.%s is set, but only exported fields reach the tasks", t, f.Name)
			default:
				err = survives(sent.Field(i), got.Field(i))
			}
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < min(sent.Len(), got.Len()) && err == nil; i++ {
			err = survives(sent.Index(i), got.Index(i))
		}
	case reflect.Map:
		for entry := sent.MapRange(); err == nil && entry.Next(); {
			if arrived := got.MapIndex(entry.Key()); arrived.IsValid() {
				err = survives(entry.Value(), arrived)
			}
		}
	}
	return err
}

// instantiate returns a pointer to a new struct with the parameters of a payload.
func instantiate(t reflect.Type, payload []byte) (v any, edges map[string][]string, err error) {
	var object map[string]json.RawMessage
	if len(bytes.TrimSpace(payload)) > 0 {
		if err := json.Unmarshal(payload, &object); err != nil {
			return nil, nil, fmt.Errorf("the payload is not a JSON object of parameters: %w", err)
		}
	}
	value := reflect.New(t)
	targets := map[string]any{edgesKey: &edges}
	for _, f := range members(t) {
		if isParameter(f) {
			targets[f.Name] = value.Elem().FieldByIndex(f.Index).Addr().Interface()
		}
	}
	for name, encoded := range object {
		target, ok := targets[name]
		if !ok {
			return nil, nil, fmt.Errorf("%v has no parameter %q", t, name)
		}
		if err := json.Unmarshal(encoded, target); err != nil {
			return nil, nil, fmt.Errorf("the parameter %s: %w", name, err)
		}
	}
	return value.Interface(), edges, nil
}
