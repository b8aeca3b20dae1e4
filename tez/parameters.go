package tez

import (
	"bytes"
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
	for _, f := range members(value.Type()) {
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
	return encoded, nil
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
