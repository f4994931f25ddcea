package main

import "strings"

// lineWidth is that of the project's C and C++.
const lineWidth = 120

// wrap writes head, the items with commas between them, and tail. Further lines start
// under the first item.
func wrap(head string, items []string, tail string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = item + ","
	}
	words[len(words)-1] = items[len(items)-1] + tail
	return fill(head, strings.Repeat(" ", len(head)), words)
}

// comment writes text as a C comment.
func comment(text string) string {
	words := strings.Fields(text)
	words[len(words)-1] += " */"
	return fill("/* ", " * ", words)
}

// fill sets words in lines, of which the first starts with head and the others with indent.
func fill(head, indent string, words []string) string {
	lines := []string{head + words[0]}
	for _, word := range words[1:] {
		if last := &lines[len(lines)-1]; len(*last)+1+len(word) <= lineWidth {
			*last += " " + word
		} else {
			lines = append(lines, indent+word)
		}
	}
	return strings.Join(lines, "\n")
}

// capital turns the first letter to upper case.
func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// camel turns copy_matrix into CopyMatrix.
func camel(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		words[i] = capital(word)
	}
	return strings.Join(words, "")
}
