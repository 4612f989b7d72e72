package audit

import (
	"golang.org/x/mod/sumdb/tlog"
)

// maxSize keeps a size that came from outside below where package tlog's arithmetic overflows.
const maxSize = 1 << 62

// Includes reports whether a proof shows the leaf with this hash at a position of the tree.
func Includes(head tlog.Tree, position int64, leaf tlog.Hash, proof tlog.RecordProof) bool {
	return head.N <= maxSize && tlog.CheckRecord(proof, head.N, head.Hash, position, leaf) == nil
}

// Extends reports whether a proof shows that a tree begins with an older one. An empty older tree vouches for nothing, and is refused.
func Extends(head, older tlog.Tree, proof tlog.TreeProof) bool {
	return head.N <= maxSize && tlog.CheckTree(proof, head.N, head.Hash, older.N, older.Hash) == nil
}

// Prover makes proofs against one signed checkpoint. It is for one goroutine.
type Prover struct {
	Checkpoint []byte
	head       tlog.Tree
	nodes      tree
}

// Prover signs the log as it is committed now.
func (l *Log) Prover() (p *Prover, err error) {
	l.sealing.Lock()
	defer l.sealing.Unlock()
	p = &Prover{nodes: tree{db: l.db, rows: map[int64][]byte{}, remember: true}}
	p.Checkpoint, p.head, err = l.sign()
	return p, err
}

// Inclusion proves that a leaf is under the checkpoint. It returns a [Damage] for one that is not.
func (p *Prover) Inclusion(leaf Leaf) (tlog.RecordProof, error) {
	proof, err := tlog.ProveRecord(p.head.N, leaf.Position, &p.nodes)
	if err == nil && !Includes(p.head, leaf.Position, tlog.RecordHash(leaf.Bytes), proof) {
		err = &Damage{leaf.Position, "was changed"}
	}
	return proof, err
}

// Consistency proves that the checkpoint extends the log as it was with n entries.
func (p *Prover) Consistency(n int64) (tlog.TreeProof, error) {
	return tlog.ProveTree(p.head.N, n, &p.nodes)
}
