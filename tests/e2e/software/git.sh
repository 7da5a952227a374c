# shellcheck shell=bash
export GIT_AUTHOR_DATE='2020-01-01 00:00 +0000' GIT_COMMITTER_DATE='2020-01-01 00:00 +0000'
git init --quiet --initial-branch=main
git config user.name Tester
git config user.email tester@example.org
cp -r "$SOURCES/programs" .
for step in 1 2 3 4; do
  seq "$step" "$step" 2000 > numbers
  git add .
  git commit --quiet --message "Step $step"
done
git -c pack.threads=3 gc --quiet --aggressive
git fsck
git grep --threads=3 --count malloc
git blame numbers | sha256sum
git log --patch --stat | sha256sum
