package index

// Terms gives a stem for each distinct word that counts, by which two questions can be compared.
func (q Query) Terms() (terms []string) {
	for _, w := range q.words() {
		terms = append(terms, w.terms[0][0])
	}
	return terms
}
