// The commands of the toolbar, and their keys.

import { type Child, element } from '../package/element/dom.ts';
import type { Icon } from './icons.ts';
import { showSaveDialog } from './saving.ts';
import { iconButton } from './widgets.ts';
import type { Tool, Workspace } from './workspace.ts';

interface Command {
  icon: Icon;
  label: string;
  /** As `aria-keyshortcuts` has them. On a Mac, Command stands for Control. */
  keys: string[];
  run(): unknown;
  isEnabled?(): boolean;
  isPressed?(): boolean;
  /** What the command would do now. */
  detail?(): string | null;
  /** A phone has room only for the others. */
  isMinor?: boolean;
}

export interface Toolbar {
  buttons: Child[];
  handleKey(event: KeyboardEvent): void;
}

function commandsOf(workspace: Workspace): Command[][] {
  const { document, view } = workspace;
  const hasSelection = () => document.selection.size > 0;
  const tool = (own: Tool) => ({ run: () => workspace.toggleTool(own), isPressed: () => workspace.tool === own });
  const step = (name: () => string | null) => ({ detail: name, isEnabled: () => name() !== null });
  return [
    [{ icon: 'download', label: 'Save or export', keys: ['Control+S'], run: () => showSaveDialog(workspace) }],
    [
      { icon: 'undo', label: 'Undo', keys: ['Control+Z'], run: () => document.undo(), ...step(() => document.nextUndo) },
      { icon: 'redo', label: 'Redo', keys: ['Control+Shift+Z', 'Control+Y'], run: () => document.redo(), ...step(() => document.nextRedo) },
    ],
    [
      { icon: 'mousePointer', label: 'Select', keys: ['V'], ...tool('select'), isMinor: true },
      { icon: 'move3d', label: 'Move', keys: ['G'], ...tool('translate') },
      { icon: 'rotate3d', label: 'Rotate', keys: ['R'], ...tool('rotate'), isMinor: true },
    ],
    [
      { icon: 'focus', label: 'Isolate', keys: ['I'], run: () => workspace.isolateSelection(), isEnabled: hasSelection, isMinor: true },
      { icon: 'eyeOff', label: 'Hide', keys: ['H'], run: () => workspace.hideSelection(), isEnabled: hasSelection, isMinor: true },
      { icon: 'eye', label: 'Show all', keys: ['Shift+H'], run: () => view.showAll(), isEnabled: () => view.hidesAny },
      { icon: 'maximize', label: 'Fit the model', keys: ['Shift+F'], run: () => view.fit() },
    ],
  ];
}

export function createToolbar(workspace: Workspace): Toolbar {
  const groups = commandsOf(workspace);
  const run = workspace.action((command: Command) => command.isEnabled?.() !== false && command.run());
  const buttonOf = (command: Command) => {
    const own = iconButton(command.icon, command.label, () => run(command));
    own.ariaKeyShortcuts = command.keys.join(' ');
    own.classList.toggle('minor', command.isMinor ?? false);
    const refresh = () => {
      // A disabled button would lose the focus.
      own.ariaDisabled = String(command.isEnabled?.() === false);
      own.ariaPressed = command.isPressed ? String(command.isPressed()) : null;
      own.ariaLabel = [command.label, command.detail?.()].filter(Boolean).join(': ');
      own.title = `${own.ariaLabel} (${command.keys[0]!.replace('Control', 'Ctrl')})`;
    };
    refresh();
    workspace.on(['change', 'selection', 'view', 'tool'], refresh);
    return own;
  };
  return {
    buttons: groups.map(group => element('div', { className: 'group' }, ...group.map(buttonOf))),
    handleKey(event) {
      const { target, ctrlKey, metaKey, shiftKey, altKey, key } = event;
      const isTyping = target instanceof Element && target.matches('dialog *, select, input:not([type=checkbox], [type=range])');
      if (altKey || (isTyping && !((ctrlKey || metaKey) && key === 's'))) return;
      const keys = `${ctrlKey || metaKey ? 'Control+' : ''}${shiftKey ? 'Shift+' : ''}${key.toUpperCase()}`;
      const command = groups.flat().find(own => own.keys.includes(keys));
      if (!command) return;
      event.preventDefault();
      void run(command);
    },
  };
}
