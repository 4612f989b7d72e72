package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/sumdb/note"

	"deskhand/app/formats/text"
	"deskhand/app/oversight/evidence"
)

const maxKeyFileBytes = 4096

func verifyPack(command *cobra.Command, path, siteKey string, hubKeys []string) (err error) {
	if siteKey == "" {
		return errors.New("give the site's public key with --site-key. Get it from the site (keys/audit.pub, or its Audit page), not from whoever gave you the pack")
	}
	var keys evidence.Keys
	if keys.Site, err = publicKey("--site-key", siteKey); err != nil {
		return err
	}
	for _, given := range slices.Compact(slices.Sorted(slices.Values(hubKeys))) {
		key, err := publicKey("--hub-key", given)
		if err != nil {
			return err
		}
		keys.Hub = append(keys.Hub, key)
	}
	pack, err := os.Open(path)
	if err != nil {
		return err
	}
	defer pack.Close()
	info, err := pack.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return fmt.Errorf("%s is a folder; name the ZIP file as it was exported", path)
	}
	findings, err := evidence.Verify(pack, info.Size(), keys)
	if err != nil {
		return fmt.Errorf("%s does NOT verify: %w", path, err)
	}
	command.Print(findings.String())
	return nil
}

// publicKey takes a key as it is written, or the name of a file that holds one.
func publicKey(flag, given string) (note.Verifier, error) {
	if key, err := note.NewVerifier(strings.TrimSpace(given)); err == nil {
		return key, nil
	}
	refusal := fmt.Errorf("%s must be a public key, such as deskhand/name+1a2b3c4d+AbCd…, or a readable file with only that in it", flag)
	source, err := os.Open(given)
	if err != nil {
		return nil, refusal // the cause would repeat what was given, which may be a private key
	}
	defer source.Close()
	data, err := io.ReadAll(io.LimitReader(source, maxKeyFileBytes))
	if err != nil {
		return nil, refusal
	}
	written, _ := text.Decode(data) // what is not text is no key either
	key, err := note.NewVerifier(strings.TrimSpace(written))
	if err != nil {
		return nil, refusal
	}
	return key, nil
}
