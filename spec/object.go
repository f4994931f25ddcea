package spec

import (
	"strings"

	"github.com/tailscale/hujson"
)

// object is a JSON object whose keys match in any letter case.
type object struct {
	node
	members []member
	// known lists the keys that were asked for.
	known []string
}

type member struct {
	node
	key  string
	used bool
}

var keyNoise = strings.NewReplacer("_", "", "-", "", " ", "")

func plainKey(key string) string { return keyNoise.Replace(strings.ToLower(key)) }

// object gives an empty object for a missing node.
func (n node) object() *object {
	o := &object{node: n}
	value, ok := n.value.(*hujson.Object)
	if !ok {
		if n.given() {
			n.fail("an object in braces belongs here")
		}
		return o
	}
	for _, m := range value.Members {
		key := node{n.document, m.Name.Value, m.Name.StartOffset}
		o.members = append(o.members, member{node: node{n.document, m.Value.Value, key.offset}, key: key.text()})
	}
	return o
}

func (o *object) has(key string) bool {
	known := o.known
	defer func() { o.known = known }()
	return o.get(key).given()
}

// get refuses a key that stands twice, since either could be meant.
func (o *object) get(key string) node {
	o.known = append(o.known, key)
	found := node{o.document, nil, o.offset}
	for i := range o.members {
		m := &o.members[i]
		if plainKey(m.key) != plainKey(key) {
			continue
		}
		if found.value != nil {
			m.fail("%q is ambiguous, since line %d has it too: keep one", m.key, found.line())
		}
		found, m.used = m.node, true
	}
	return found
}

func (o *object) need(key string) node {
	n := o.get(key)
	if !n.given() {
		o.fail("%q is missing", key)
	}
	return n
}

// done refuses the keys that were not asked for. A mistyped key causes other errors, so it is named first.
func (o *object) done() {
	for _, m := range o.members {
		if !m.used && m.key != "$schema" && plainKey(m.key) != "description" {
			if o.err != nil && strings.HasSuffix(o.err.Error(), "is missing") {
				o.err = nil
			}
			m.fail("the key %q is unknown: use %s", m.key, strings.Join(o.known, ", "))
			return
		}
	}
}
