import { Component, type ReactNode } from 'react';
import { Problem } from '../../shared/problem.tsx';
import { Page } from '../kit/page.tsx';

/** Keeps the navigation usable when a page fails to draw, as an old tab's may after an upgrade. */
export class PageGuard extends Component<{ children: ReactNode }, { fault?: Error }> {
  override state: { fault?: Error } = {};

  static getDerivedStateFromError(fault: Error): { fault: Error } {
    return { fault };
  }

  override render(): ReactNode {
    const { fault } = this.state;
    if (!fault) return this.props.children;
    return (
      <Page title="This page could not be shown" lead="Reload it to try again.">
        <Problem>{fault.message}</Problem>
      </Page>
    );
  }
}
