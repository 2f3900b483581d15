/** One item of a backlog. Its text is only ever text: it is no template, and it cannot set a command. */
export type Task = {
  id: string;
  /** One line, which becomes the subject of the task's commit. */
  title: string;
  /** All else that the worker is told. It may be empty. */
  body: string;
  /** The ids of the tasks that must land first. */
  after: string[];
  /** Globs of the files that it may change. Without them it may change any. */
  write?: string[];
  /** The workflow that does it, in place of one job. */
  workflow?: string;
};
